/* A kernel of the pool as OpenCL C.
 *
 * A real is written as a product, and added to as it is read, so that a contraction across two kernels
 * changes bits. No operation has two operands from memory, since which of two NaNs comes out is not fixed. */
#include "utests/sequences/pool.h"

static const char *const element_names[] = {"uchar", "ushort", "uint", "float"};

static const char *image_access(const struct parameter *parameter)
{
    if (!parameter->is_written)
        return "read_only";
    return parameter->is_read ? "read_write" : "write_only";
}

static void print_parameters(const struct pool_kernel *kernel, struct text *out)
{
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        const struct parameter *parameter = &kernel->parameters[i];

        if (is_texel(parameter->element))
            text_printf(out, "%s image2d_t m%u, ", image_access(parameter), i);
        else
            text_printf(out, "%s %s%s *m%u, ", parameter->is_constant ? "constant" : "global",
                        parameter->is_volatile ? "volatile " : "", element_names[parameter->element], i);
    }
    for (unsigned i = 0; i < kernel->parameter_count; i++)
        text_printf(out, "int base%u, ", i);
    text_printf(out, "sampler_t sampler, int w, int h, int p, int a, int b, uint v");
}

static void print_address(const struct pool_kernel *kernel, const struct access *access, struct text *out)
{
    static const char *const casts[INDEX_TYPES] = {"", "(uint)", "(long)", "(size_t)"};
    const struct parameter *parameter = &kernel->parameters[access->parameter];
    const char *cast = casts[access->index_type];

    if (access->other_parameter == access->parameter)
        text_printf(out, "m%u + (", access->parameter);
    else
        text_printf(out, "(x & 1 ? m%u : m%u) + (", access->other_parameter, access->parameter);
    if (access->y) {
        text_printf(out, "%s", cast);
        formula_print(access->y, out);
        text_printf(out, " * p + ");
    }
    text_printf(out, "%s", cast);
    formula_print(access->x, out);
    if (parameter->has_base)
        text_printf(out, " + base%u", access->parameter);
    if (access->scatter)
        text_printf(out, " + (int)(v >> 8 & %u)", access->scatter);
    text_printf(out, ")");
}

static void print_fold(bool is_real, const char *value, struct text *out)
{
    text_printf(out, is_real ? " v = v * 31 + as_uint(%s + 0.3f);" : " v = v * 31 + %s;", value);
}

static void print_lane_folds(bool is_real, unsigned lanes, struct text *out)
{
    static const char *const names[] = {"t.x", "t.y", "t.z", "t.w"};

    for (unsigned lane = 0; lane < lanes; lane++)
        print_fold(is_real, names[lane], out);
}

static void print_buffer_access(const struct pool_kernel *kernel, const struct access *access,
                                struct text *out)
{
    enum element element = kernel->parameters[access->parameter].element;
    const char *type = element_names[element],
               *value = element == OF_FLOAT ? "(v >> 16) * 0.37f" : "v ^ v >> 13";
    unsigned lanes = access->lanes;

    text_printf(out, "__auto_type at = ");
    print_address(kernel, access, out);
    text_printf(out, ";");
    if (access->action == ADD_ATOMICALLY) {
        text_printf(out, " atomic_add(at, v);");
    } else if (access->action == STORE && lanes > 1) {
        text_printf(out, " vstore%u((%s%u)(%s), 0, at);", lanes, type, lanes, value);
    } else if (access->action == STORE) {
        text_printf(out, " *at = %s;", value);
    } else if (lanes > 1) {
        text_printf(out, " %s%u t = vload%u(0, at);", type, lanes, lanes);
        print_lane_folds(element == OF_FLOAT, lanes, out);
    } else {
        print_fold(element == OF_FLOAT, "*at", out);
    }
}

static void print_image_access(const struct pool_kernel *kernel, const struct access *access,
                               struct text *out)
{
    static const char *const samplings[SAMPLINGS] = {
        [NO_SAMPLER] = "at",
        [TO_EDGE] = "to_edge, at",
        [TO_BORDER] = "to_border, at",
        [BY_ARGUMENT] = "sampler, at",
        [AT_CENTRE] = "to_edge, convert_float2(at) + 0.5f",
        [INTERPOLATED] = "linear, convert_float2(at)",
        [REPEATED] = "repeated, convert_float2(at) * 0.11f",
    };
    bool is_real = kernel->parameters[access->parameter].element == OF_REAL_TEXELS;

    text_printf(out, "int2 at = (int2)(");
    formula_print(access->x, out);
    text_printf(out, ", ");
    formula_print(access->y, out);
    text_printf(out, "); ");
    if (access->action == STORE) {
        text_printf(
            out,
            is_real
                ? "write_imagef(m%u, at, convert_float4((uint4)v >> (uint4)(0, 7, 14, 21) & 511) * 0.0023f);"
                : "write_imageui(m%u, at, (uint4)v >> (uint4)(0, 7, 14, 21) & 255);",
            access->parameter);
        return;
    }
    text_printf(out, "%s4 t = read_image%s(m%u, %s);", is_real ? "float" : "uint", is_real ? "f" : "ui",
                access->parameter, samplings[access->sampling]);
    print_lane_folds(is_real, 4, out);
}

static void print_condition(const char *before, const struct formula *condition, const char *after,
                            struct text *out)
{
    if (!condition)
        return;
    text_printf(out, "%s", before);
    formula_print(condition, out);
    text_printf(out, "%s", after);
}

static void print_passage(const struct pool_kernel *kernel, const struct passage *passage, struct text *out)
{
    if (!passage->accesses.count)
        return;
    text_printf(out, "    ");
    if (kernel->has_barriers)
        print_condition("if (", kernel->condition, ") ", out);
    print_condition("for (int i = ", passage->start, "; ", out);
    if (passage->tests_last)
        text_printf(out, "; ");
    else
        print_condition("", passage->test, "; ", out);
    if (!passage->tests_last)
        print_condition("i = ", passage->next, "", out);
    text_printf(out, "%s{\n", passage->start ? ") " : "");
    vec_foreach (access, &passage->accesses) {
        text_printf(out, "        ");
        print_condition("if (", access->condition, ") ", out);
        text_printf(out, "{ ");
        if (is_texel(kernel->parameters[access->parameter].element))
            print_image_access(kernel, access, out);
        else
            print_buffer_access(kernel, access, out);
        text_printf(out, " }\n");
    }
    if (passage->tests_last) {
        print_condition("        i = ", passage->next, ";\n", out);
        print_condition("        if (!", passage->test, ") break;\n", out);
    }
    text_printf(out, "    }\n");
    if (passage->ends_in_exchange)
        text_printf(out, "    v += exchange(tile, v);\n");
}

const char pool_prologue[] =
    "constant sampler_t to_edge = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | "
    "CLK_FILTER_NEAREST;\n"
    "constant sampler_t to_border = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;\n"
    "constant sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | "
    "CLK_FILTER_LINEAR;\n"
    "constant sampler_t repeated = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_NEAREST;\n"
    "constant uint table[8] = {PROGRAM, 11, 13 * PROGRAM, 17, 19, 23, 29, 31 + PROGRAM};\n"
    "\n"
    "static uint exchange(local uint *tile, uint v)\n"
    "{\n"
    "    int own = get_local_id(1) * get_local_size(0) + get_local_id(0);\n"
    "    tile[own] = v;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    v = tile[get_local_size(0) * get_local_size(1) - 1 - own];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    return v * 7;\n"
    "}\n";

void print_kernel(const struct pool_kernel *kernel, struct text *out)
{
    text_printf(out, "\nkernel void k%u(", kernel->number);
    print_parameters(kernel, out);
    text_printf(out, ")\n{\n");
    print_condition("    int x = ", kernel->x, ";\n", out);
    print_condition("    int y = ", kernel->y, ";\n", out);
    if (kernel->has_barriers)
        text_printf(out, "    local uint tile[%d];\n", MAX_GROUP_ITEMS);
    else
        print_condition("    if (!", kernel->condition, ") return;\n", out);
    text_printf(out, "    v += x + 1021 * y;\n");
    print_condition("    v = v * 5 + get_work_dim() + ", kernel->seasoning, ";\n", out);
    if (kernel->uses_table)
        text_printf(out, "    v += table[x & 7];\n");
    for (unsigned i = 0; i < kernel->parameter_count && kernel->asks_images; i++)
        if (is_texel(kernel->parameters[i].element))
            text_printf(out, "    v += get_image_width(m%u) + get_image_channel_order(m%u);\n", i, i);
    vec_foreach (passage, &kernel->passages)
        print_passage(kernel, passage, out);
    if (kernel->prints)
        text_printf(out, "    if (get_global_id(0) == 5 && !get_global_id(1) && !get_global_id(2)) "
                         "printf(\"%%u\\n\", v);\n");
    text_printf(out, "}\n");
}
