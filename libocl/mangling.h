/* The mangled names of built-in functions. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#define MANGLED_SIZE 128 /* More than any built-in needs. */

struct signature {
    char name[MANGLED_SIZE];
    char parameters[MANGLED_SIZE]; /* Still mangled. */
};

/* False if `symbol` is not a mangled name, or is too long for a built-in. */
bool signature_parse(struct signature *signature, const char *symbol);

/* The symbol of the function with `prefix` before its name. False if it is too long. */
bool signature_mangle(const struct signature *signature, const char *prefix, char symbol[MANGLED_SIZE]);

/* Turns each vector into its element. */
void signature_to_scalar(struct signature *signature);
