#include "sim/streamer/skipped.h"

#include "hw/commands.h"
#include "sim/drivers.h"

static const uint32_t commands[] = {
    0x780d0000, /* 3DSTATE_MULTISAMPLE */
    0x78220000, /* 3DSTATE_CPS */
    0x784c0000, /* 3DSTATE_WM_CHROMAKEY */
    0x78500000, /* 3DSTATE_RASTER */
    0x78520000, /* 3DSTATE_WM_HZ_OP */
    0x79000000, /* 3DSTATE_DRAWING_RECTANGLE */
    0x79060000, /* 3DSTATE_POLY_STIPPLE_OFFSET */
    0x790a0000, /* 3DSTATE_AA_LINE_PARAMETERS */
    0x79120000, /* 3DSTATE_PUSH_CONSTANT_ALLOC_VS */
    0x79130000, /* 3DSTATE_PUSH_CONSTANT_ALLOC_HS */
    0x79140000, /* 3DSTATE_PUSH_CONSTANT_ALLOC_DS */
    0x79150000, /* 3DSTATE_PUSH_CONSTANT_ALLOC_GS */
    0x79160000, /* 3DSTATE_PUSH_CONSTANT_ALLOC_PS */
    0x791c0000, /* 3DSTATE_SAMPLE_PATTERN */
};

static const uint32_t registers[] = {
    0x2090, /* 3D_CHICKEN3 */
    0x20c0, /* INSTPM */
    0x20d8, /* CS_DEBUG_MODE2 */
    0x7000, /* CACHE_MODE_0 */
    0x7004, /* CACHE_MODE_1 */
    0x731c, /* SLICE_COMMON_ECO_CHICKEN1 */
    0xb0a4, /* TCCNTLREG */
    0xe18c, /* SAMPLER_MODE */
    0xe194, /* HALF_SLICE_CHICKEN7 */
};

static bool is_listed(const uint32_t *list, size_t count, uint32_t value)
{
    for (size_t i = 0; i < count; i++)
        if (list[i] == value)
            return true;
    return false;
}

unsigned skipped_command_dwords(uint32_t first_dword)
{
    uint32_t opcode = gen_unpack(GEN_PIPELINE_OPCODE, first_dword);

    if (!driver_is(DRIVER_MESA) || !is_listed(commands, ARRAY_SIZE(commands), opcode))
        return 0;
    return gen_unpack(GEN_COMMAND_LENGTH, first_dword) + 2;
}

bool is_skipped_register(uint32_t offset)
{
    return driver_is(DRIVER_MESA) && is_listed(registers, ARRAY_SIZE(registers), offset);
}
