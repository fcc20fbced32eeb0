/* Stands in for libFuzzer in the tests: runs each file that is named. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "utests/fuzz/target.h"

int main(int argc, char **argv)
{
    static uint8_t data[1 << 16];

    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        size_t size = file ? fread(data, 1, sizeof(data), file) : 0;

        if (!file || !feof(file) || fclose(file))
            errx(EXIT_FAILURE, "cannot read all of '%s'", argv[i]);
        fprintf(stderr, "%s\n", argv[i]);
        LLVMFuzzerTestOneInput(data, size);
    }
    return argc > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
