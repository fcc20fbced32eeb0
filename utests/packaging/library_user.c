/* A program that knows only the installed header and library. */
#include <cruller/compiler.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    const char *source = "kernel void one(global int *out) { *out = 1; }";
    struct cruller_request request = {.source = source, .source_size = strlen(source)};
    struct cruller_result result;
    enum cruller_status status = cruller_compile(&request, &result);

    if (status == CRULLER_OK)
        fwrite(result.output, 1, result.output_size, stdout);
    cruller_result_free(&result);
    return status;
}
