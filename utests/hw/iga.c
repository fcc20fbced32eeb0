/* Intel's iga64 is the judge of the encoder, the decoder, compaction and the text. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "utests/hw/instructions.h"

enum { VARIATIONS = 250 };

/* Drops comments, empty lines and the spacing of columns. */
#define SQUEEZE "sed -e 's,//.*,,' -e 's/  */ /g' -e 's/ $//' -e '/^$/d'"

static void save(const char *path, const struct text *contents)
{
    FILE *file = fopen(path, "wb");

    ck_assert_ptr_nonnull(file);
    ck_assert_uint_eq(fwrite(contents->data, 1, contents->length, file), contents->length);
    ck_assert_int_eq(fclose(file), 0);
}

static void run(const char *command)
{
    ck_assert_msg(system(command) == 0, "failed in " BINARY_DIR "/tests: %s", command);
}

static void append_inst(const struct gen_device *device, struct text *code, const struct gen_inst *inst)
{
    uint8_t bytes[GEN_INST_BYTES];

    text_append(code, bytes, gen_encode(device, inst, true, bytes));
}

static void save_variations(const char *chip)
{
    const struct gen_device *device = gen_device_by_name(chip);
    char platform[8];
    struct text code = {0}, listing = {0};
    uint64_t random = 1;

    for (size_t i = 0; i < example_count; i++) {
        if (gen_validate(device, &example_insts[i]))
            continue;
        append_inst(device, &code, &example_insts[i]);
        for (int n = 0; n < VARIATIONS; n++) {
            struct gen_inst inst = mutate_inst(device, &example_insts[i], &random);

            append_inst(device, &code, &inst);
        }
    }
    ck_assert(gen_disassemble(device, (const uint8_t *)code.data, code.length, &listing));
    ck_assert_int_eq(chdir(BINARY_DIR "/tests"), 0);
    snprintf(platform, sizeof(platform), "%u", device->generation);
    setenv("PLATFORM", platform, true);
    save("ours.bin", &code);
    save("ours.asm", &listing);
    text_free(&code);
    text_free(&listing);
}

TEST(each_example_suits_some_chip)
{
    for (size_t i = 0; i < example_count; i++)
        ck_assert_msg(!gen_validate(SKL, &example_insts[i]) ||
                          !gen_validate(gen_device_by_name("icl"), &example_insts[i]),
                      "example %zu", i);
}

LOOP_TEST(iga_reads_our_code_as_we_do, ARRAY_SIZE(chip_names))
{
    save_variations(chip_names[_i]);
    run("iga64 -p=$PLATFORM -d ours.bin -o iga.asm");
    run(SQUEEZE " ours.asm > ours.txt && " SQUEEZE " iga.asm | diff - ours.txt");
}

LOOP_TEST(iga_assembles_our_text_to_our_code, ARRAY_SIZE(chip_names))
{
    save_variations(chip_names[_i]);
    run("iga64 -p=$PLATFORM -a -Wregions ours.asm -o iga.bin 2> warnings.txt");
    run("cmp iga.bin ours.bin && ! grep -A1 warning warnings.txt");
}

/* iga64 finds a few more: it also takes table rows that differ only in fields which the instruction ignores.
 */
LOOP_TEST(we_compact_what_iga_compacts, ARRAY_SIZE(chip_names))
{
    save_variations(chip_names[_i]);
    run("iga64 -p=$PLATFORM -a -Xautocompact ours.asm -o iga.bin && iga64 -p=$PLATFORM -d iga.bin -o "
        "iga.asm");
    run("test $(($(grep -c Compacted ours.asm) * 100 / $(grep -c Compacted iga.asm))) -ge 99");
}
