/* Scalar arguments, which go straight from the thread's payload into messages. */
#include "selftest/suites/spaces.h"

enum { PAIR = ITEMS, SUM = PAIR + 2, COUNT };

static void test_argument(const struct type *type, enum reach reach, bool has_atomics)
{
    struct array *out = random_array(type, COUNT), *values = random_array(type, 2);
    cl_kernel kernel = build_kernel("typedef %s T;\nenum { PAIR = %d, SUM = %d };\n"
                                    "kernel void test(global T *out, T a, T b)\n{\n"
                                    "    global T *%sto = out;\n"
                                    "    to[get_global_id(0)] = a;\n"
                                    "    vstore2((%s2)(max(a, b), b), 0, to + PAIR);\n%s}\n",
                                    type->name, PAIR, SUM, pointer_qualifier(reach), type->name,
                                    has_atomics ? "    atom_add(to + SUM, a);\n" : "");
    union lane operands[3] = {element(values, 0), element(values, 1)};
    unsigned remarks = 0;

    for (unsigned i = 0; i < values->count; i++)
        CALL(clSetKernelArg, kernel, 1 + i, type->size, values->bytes + i * type->size);
    RUN(kernel, buffer_of(out));
    for (unsigned id = 0; id < ITEMS; id++)
        set_element(out, id, operands[0]);
    set_element(out, PAIR, operate(is_integer(type) ? OP_MAX : OP_FMAX, type, operands, &remarks));
    set_element(out, PAIR + 1, operands[1]);
    if (has_atomics)
        set_element(out, SUM, (union lane){element(out, SUM).bits + ITEMS * operands[0].bits});
    expect(out);
}

static void walk(void)
{
    const struct type *type;

    foreach_scalar (type) {
        bool has_atomics =
            is_integer(type) && (type->bits == 32 || (type->bits == 64 && host.chip->has_int64_atomics));

        for (enum reach reach = 0; reach <= BY_ADDRESS; reach++)
            foreach_width (width)
                if (begin_case(mode_of_width(width), "%s/%s/simd%u", type->name, reach_names[reach], width))
                    test_argument(type, reach, has_atomics);
    }
}

const struct suite arguments_suite = {"arguments", .walk = walk};
