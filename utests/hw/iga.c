/* Intel's iga64 is the judge of the encoder, the decoder, compaction and the text. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "hw/isa/rules.h"
#include "utests/hw/instructions.h"

enum { VARIATIONS = 250 };

static const struct platform {
    const char *chip, *name;
} platforms[] = {{"skl", "9"}, {"bdw", "8"}, {"glk", "9"}, {"icl", "11"}, {"hsw", "7p5"}};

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

/* On Gen7 iga64 lacks dim, and the modifiers of math's sources, which Mesa uses. It assembles branches with
 * other idle operands than Mesa and Beignet give them. */
static bool suits_iga(const struct gen_device *device, const struct gen_inst *inst, bool assembles)
{
    bool is_dim = inst->src[0].file == GEN_IMM && inst->src[0].type == GEN_DF;
    bool is_branch = gen_opcodes[inst->op].form == GEN_FORM_BRANCH;
    bool modifies_math = inst->op == GEN_MATH && (has_modifier(&inst->src[0]) || has_modifier(&inst->src[1]));

    return device->encoding != GEN_ENCODING_GEN7 || !(is_dim || modifies_math || (assembles && is_branch));
}

static void save_variations(const struct platform *platform, bool assembles)
{
    const struct gen_device *device = gen_device_by_name(platform->chip);
    struct text code = {0}, listing = {0};
    uint64_t random = 1;

    for (size_t i = 0; i < example_count; i++) {
        if (gen_validate(device, &example_insts[i]))
            continue;
        for (int n = 0; n < VARIATIONS; n++) {
            struct gen_inst inst = n ? mutate_inst(device, &example_insts[i], &random) : example_insts[i];

            if (suits_iga(device, &inst, assembles))
                append_inst(device, &code, &inst);
        }
    }
    ck_assert(gen_disassemble(device, (const uint8_t *)code.data, code.length, &listing));
    ck_assert_int_eq(chdir(BINARY_DIR "/tests"), 0);
    setenv("PLATFORM", platform->name, true);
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

LOOP_TEST(iga_reads_our_code_as_we_do, ARRAY_SIZE(platforms))
{
    save_variations(&platforms[_i], false);
    run("iga64 -p=$PLATFORM -d ours.bin -o iga.asm");
    run(SQUEEZE " ours.asm > ours.txt && " SQUEEZE " iga.asm | diff - ours.txt");
}

LOOP_TEST(iga_assembles_our_text_to_our_code, ARRAY_SIZE(platforms))
{
    save_variations(&platforms[_i], true);
    run("iga64 -p=$PLATFORM -a -Wregions ours.asm -o iga.bin 2> warnings.txt");
    run("cmp iga.bin ours.bin && ! grep -A1 warning warnings.txt");
}

/* iga64 finds a few more: it also takes table rows that differ only in fields which the instruction ignores.
 */
LOOP_TEST(we_compact_what_iga_compacts, ARRAY_SIZE(platforms))
{
    save_variations(&platforms[_i], true);
    run("iga64 -p=$PLATFORM -a -Xautocompact ours.asm -o iga.bin && iga64 -p=$PLATFORM -d iga.bin -o "
        "iga.asm");
    run("test $(($(grep -c Compacted ours.asm) * 100 / $(grep -c Compacted iga.asm))) -ge 99");
}
