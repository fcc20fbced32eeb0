/* Machine code, for the chip that the first byte picks. A valid instruction must survive encoding. */
#include "hw/device.h"
#include "hw/isa.h"
#include "utests/fuzz/target.h"

static void check_encoding(const struct gen_device *device, const struct gen_inst *inst, bool compact)
{
    uint8_t code[GEN_INST_BYTES];
    struct gen_inst again;
    struct text before = {0}, after = {0};

    ENSURE(gen_decode(device, code, gen_encode(device, inst, compact, code), &again));
    gen_print(device, inst, 0, &before);
    gen_print(device, &again, 0, &after);
    ENSURE(strcmp(before.data, after.data) == 0);
    text_free(&before);
    text_free(&after);
}

void fuzz(uint8_t *data, size_t size, struct arena *arena __attribute__((unused)), struct text *text)
{
    const struct gen_device *device = size ? gen_device_at(data[0]) : NULL;
    struct gen_inst inst, previous;
    bool follows_valid = false;
    size_t offset;

    if (!device)
        return;
    data++;
    size--;
    if (gen_disassemble(device, data, size, text))
        gen_validate_code(device, data, size, &offset);
    for (size_t length; (length = gen_decode(device, data, size, &inst)); data += length, size -= length) {
        bool is_valid = !gen_validate(device, &inst);

        ENSURE(length <= size);
        if (is_valid) {
            check_encoding(device, &inst, false);
            check_encoding(device, &inst, true);
        }
        if (is_valid && follows_valid)
            gen_validate_pair(device, &previous, &inst);
        previous = inst;
        follows_valid = is_valid;
    }
}
