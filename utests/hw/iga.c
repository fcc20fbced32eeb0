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

static void append_inst(struct text *code, const struct gen_inst *inst)
{
    uint8_t bytes[GEN_INST_BYTES];

    text_append(code, bytes, gen_encode(SKL, inst, true, bytes));
}

static void save_variations(void)
{
    struct text code = {0}, listing = {0};
    uint64_t random = 1;

    for (size_t i = 0; i < example_count; i++) {
        ck_assert_pstr_eq(gen_validate(SKL, &example_insts[i]), NULL);
        append_inst(&code, &example_insts[i]);
        for (int n = 0; n < VARIATIONS; n++) {
            struct gen_inst inst = mutate_inst(&example_insts[i], &random);

            append_inst(&code, &inst);
        }
    }
    ck_assert(gen_disassemble(SKL, (const uint8_t *)code.data, code.length, &listing));
    ck_assert_int_eq(chdir(BINARY_DIR "/tests"), 0);
    save("ours.bin", &code);
    save("ours.asm", &listing);
    text_free(&code);
    text_free(&listing);
}

TEST(iga_reads_our_code_as_we_do)
{
    save_variations();
    run("iga64 -p=9 -d ours.bin -o iga.asm");
    run(SQUEEZE " ours.asm > ours.txt && " SQUEEZE " iga.asm | diff - ours.txt");
}

TEST(iga_assembles_our_text_to_our_code)
{
    save_variations();
    run("iga64 -p=9 -a -Wregions ours.asm -o iga.bin 2> warnings.txt");
    run("cmp iga.bin ours.bin && ! grep -A1 warning warnings.txt");
}

/* iga64 finds a few more: it also takes table rows that differ only in fields which the instruction ignores.
 */
TEST(we_compact_what_iga_compacts)
{
    save_variations();
    run("iga64 -p=9 -a -Xautocompact ours.asm -o iga.bin && iga64 -p=9 -d iga.bin -o iga.asm");
    run("test $(($(grep -c Compacted ours.asm) * 100 / $(grep -c Compacted iga.asm))) -ge 99");
}
