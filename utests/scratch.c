#include "utests/scratch.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/text.h"

static char folder[] = P_tmpdir "/cruller test XXXXXX";
static pid_t owner;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
    (void)status, (void)type, (void)position;
    return remove(path);
}

static void remove_folder(void)
{
    if (getpid() == owner)
        nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

void enter_scratch_folder(void)
{
    if (owner)
        return;
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    owner = getpid();
    atexit(remove_folder);
}

void write_text_file(const char *path, const char *text)
{
    enter_scratch_folder();

    FILE *file = fopen(path, "wb");
    ck_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static const char *take_file(const char *path, struct text *text)
{
    FILE *file = fopen(path, "rb");
    char block[BUFSIZ];

    ck_assert_ptr_nonnull(file);
    text_free(text);
    for (size_t length; (length = fread(block, 1, sizeof(block), file));)
        text_append(text, block, length);
    fclose(file);
    remove(path);
    return text_string(text);
}

struct outcome shell(const char *format, ...)
{
    static struct text out, err;
    struct text line = {0};
    va_list args;

    enter_scratch_folder();
    text_printf(&line, "exec >.out 2>.err; ");
    va_start(args, format);
    text_vprintf(&line, format, args);
    va_end(args);

    int status = system(text_string(&line));
    text_free(&line);
    return (struct outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -1, take_file(".out", &out),
                            take_file(".err", &err)};
}
