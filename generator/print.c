/* A generated program as OpenCL C. Every expression has exactly the type of its node. */
#include <inttypes.h>
#include <math.h>

#include "generator/program.h"

struct printer {
    const struct program *program;
    const struct function *function;
    struct text *out;
    bool *is_used; /* By variable. A function counts as its result. */
    int indent;
};

#define PRINT(p, ...) text_printf((p)->out, __VA_ARGS__)

static void print_expression(struct printer *p, const struct node *node);

static void print_real(const struct type *type, double real, struct text *out)
{
    const char *suffix = type->bits == 16 ? "h" : type->bits == 32 ? "f" : "";

    if (!isfinite(real))
        /* Other drivers do not take NAN for a constant. */
        text_printf(out, "(%s)%s", type->name,
                    isnan(real) ? "__builtin_nanf(\"\")"
                    : real < 0  ? "-INFINITY"
                                : "INFINITY");
    else if (is_robust(type, real))
        text_printf(out, signbit(real) ? "(%.4f%s)" : "%.4f%s", real, suffix);
    else
        text_printf(out, signbit(real) ? "(%a%s)" : "%a%s", real, suffix);
}

static void print_scalar(const struct type *type, union lane lane, struct text *out)
{
    const char *suffix = type->bits == 64 ? "L" : "";

    if (type->kind == REAL)
        print_real(type, lane.real, out);
    else if (type->bits < 32 || (type->kind == SIGNED && lane.integer < -9999))
        text_printf(out, type->bits < 32 ? "(%s)%" PRId64 : "(%s)%#" PRIx64, type->name, lane.integer);
    else if (type->kind == SIGNED && lane.integer < 0)
        text_printf(out, "(%" PRId64 "%s)", lane.integer, suffix);
    else
        text_printf(out, lane.bits > 9999 ? "%#" PRIx64 "%s%s" : "%" PRIu64 "%s%s", lane.bits,
                    type->kind == UNSIGNED ? "U" : "", suffix);
}

static void print_literal(const struct type *type, const struct value *value, struct text *out)
{
    if (type->lanes > 1)
        text_printf(out, "((%s)(", type->name);
    for (unsigned i = 0; i < type->lanes; i++) {
        text_printf(out, "%s", i ? ", " : "");
        print_scalar(with_lanes(type, 1), value->lanes[i], out);
    }
    text_printf(out, "%s", type->lanes > 1 ? "))" : "");
}

void print_value(const struct type *type, const uint8_t *bytes, struct text *out)
{
    unsigned count = type->kind == ARRAY ? type->length : type->kind == UNION ? 1 : type->members.count;
    struct value value;

    if (is_number(type)) {
        load_value(type, bytes, &value);
        print_literal(type, &value, out);
        return;
    }
    text_printf(out, count ? "{" : "{0");
    for (unsigned i = 0; i < count; i++) {
        struct member part = type->kind == ARRAY ? (struct member){type->element, i * type->element->size}
                                                 : type->members.items[i];

        text_printf(out, "%s", i ? ", " : "");
        print_value(part.type, bytes + part.offset, out);
    }
    text_printf(out, "}");
}

/* Expands a spelling as operations.h describes it. $N is the node's number, and $F the type of its first kid.
 */
static void spell(struct printer *p, const struct node *node, const char *spelling)
{
    const struct type *type = node->type;

    for (const char *c = spelling; *c; c++) {
        if (*c != '$') {
            text_append(p->out, c, 1);
            continue;
        }
        c++;
        if (*c == 'T' || *c == 'F') {
            PRINT(p, "%s", *c == 'T' ? type->name : KID(node, 0)->type->name);
        } else if (*c == 'U') {
            PRINT(p, "%s", with_kind(type, UNSIGNED)->name);
        } else if (*c == 'M') {
            PRINT(p, "(%s)", type->name);
            print_scalar(with_lanes(type, 1),
                         wrap_integer(type, (uint64_t)(type->kind == SIGNED) << (type->bits - 1)), p->out);
        } else if (*c == 'N') {
            PRINT(p, "%" PRId64, node->number);
        } else {
            print_expression(p, KID(node, *c - '0'));
        }
    }
}

static void print_kids(struct printer *p, const struct node *node)
{
    for (unsigned i = 0; i < node->kids.count; i++) {
        PRINT(p, "%s", i ? ", " : "");
        print_expression(p, KID(node, i));
    }
    PRINT(p, ")");
}

static void print_conversion(struct printer *p, const struct node *node)
{
    static const char *const roundings[] = {"", "_rte", "_rtp", "_rtn"};
    bool saturates = node->saturates || node->is_guarded;

    if (node->type->lanes == 1 && !saturates && !node->rounding) {
        spell(p, node, "(($T)$0)");
        return;
    }
    PRINT(p, "convert_%s%s%s(", node->type->name, saturates ? "_sat" : "", roundings[node->rounding]);
    print_kids(p, node);
}

static void print_atomic(struct printer *p, const struct node *node)
{
    static const char *const names[OPERATION_COUNT] = {
        [OP_ADD] = "add", [OP_SUB] = "sub",       [OP_AND] = "and",
        [OP_OR] = "or",   [OP_XOR] = "xor",       [OP_MIN] = "min",
        [OP_MAX] = "max", [OP_EXCHANGE] = "xchg", [OP_COMPARE_EXCHANGE] = "cmpxchg"};

    PRINT(p, "%s_%s(&", node->type->bits == 64 ? "atom" : "atomic", names[node->operation]);
    print_kids(p, node);
}

static const char *texel_spelling(const struct printer *p, const struct node *node)
{
    return arena_printf(p->program->arena, "read_image%s($0, %s(int2)($1 %% %d, $1 / %d))",
                        node->type->kind == REAL     ? "f"
                        : node->type->kind == SIGNED ? "i"
                                                     : "ui",
                        KID(node, 0)->variable->index % 2 ? "CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST, "
                                                          : "",
                        IMAGE_WIDTH, IMAGE_WIDTH);
}

static const char *inner_spelling(const struct printer *p, const struct variable *array)
{
    static const char *const spellings[][2] = {
        {"$0[(int)$1 - ", "]"}, {"$0[(long)$1 - ", "]"}, {"($0 - ", ")[$1]"}};
    const char *const *parts = spellings[array->index % ARRAY_SIZE(spellings)];

    return arena_printf(p->program->arena, "%s%u%s", parts[0], array->entry, parts[1]);
}

static const char *spelling_of(const struct printer *p, const struct node *node)
{
    static const char *const queries[] = {
        "get_global_id($N)",
        "(get_group_id($N) * get_local_size($N) + get_local_id($N) + get_global_offset($N))",
        "get_global_size($N)",
        "get_global_offset($N)",
        "get_local_id($N)",
        "get_local_size($N)",
        "get_group_id($N)",
        "get_num_groups($N)"};
    static const char *const plain[] = {
        [MEMBER] = "$0.m$N",         [ELEMENT] = "$0[$1]",  [REINTERPRET] = "as_$T($0)",
        [CHOOSE] = "($0 ? $1 : $2)", [BOTH] = "($0 && $1)", [EITHER] = "($0 || $1)",
        [NEITHER] = "(!$0)",         [ANY] = "any($0)",     [ALL] = "all($0)",
        [ADDRESS] = "(($T)&$0)",     [BOUND] = "$0"};

    if (node->form == WORK_ITEM && node->query == REBUILT_GLOBAL_ID && p->program->features & VERSION_2)
        return "(get_group_id($N) * get_enqueued_local_size($N) + get_local_id($N) + get_global_offset($N))";
    if (node->form == ELEMENT && KID(node, 0)->form == VARIABLE && KID(node, 0)->variable->is_image)
        return texel_spelling(p, node);
    if (node->form == ELEMENT && KID(node, 0)->form == VARIABLE && KID(node, 0)->variable->entry)
        return inner_spelling(p, KID(node, 0)->variable);
    if (node->form == WORK_ITEM)
        return queries[node->query];
    if (node->form == CHOOSE && KID(node, 0)->type->lanes > 1 && node->number)
        return "select($2, $1, $0)";
    if (!node->is_guarded)
        return node->form == OPERATE || node->form == COMPARE ? operations[node->operation].plain
                                                              : plain[node->form];
    if (node->form == BOUND)
        return "(($T)(($U)$0 % $N))";
    if (node->form == REINTERPRET && node->type->kind == REAL && KID(node, 0)->type->kind == REAL)
        return "(isnan(as_$T(isnan($0) ? ($F)0 : $0)) ? ($T)0 : as_$T(isnan($0) ? ($F)0 : $0))";
    if (node->form == REINTERPRET)
        return node->type->kind == REAL ? "(isnan(as_$T($0)) ? ($T)0 : as_$T($0))"
                                        : "as_$T(isnan($0) ? ($F)0 : $0)";
    if (node->operation == OP_MUL && node->type->lanes == 1 && node->type->bits < 32)
        return "(1U * $0 * $1)";
    return operations[node->operation].guarded;
}

static void print_expression(struct printer *p, const struct node *node)
{
    const struct type *type = node->type;
    bool is_promoted = (node->form == OPERATE || node->form == CHOOSE) && is_integer(type) &&
                       type->lanes == 1 && type->bits < 32;

    switch (node->form) {
    case VARIABLE:
        PRINT(p, "%s", node->variable->name);
        break;
    case LANE:
    case LANES:
    case SWIZZLE:
        spell(p, node, "($0).s");
        for (unsigned i = 0; i < type->lanes; i++)
            PRINT(p, "%x", (unsigned)(node->number >> 4 * i & 15));
        break;
    case SPAN:
        PRINT(p, "vload%u(0, &", type->lanes);
        print_kids(p, node);
        break;
    case LITERAL:
        print_literal(type, node->literal, p->out);
        break;
    case CONVERT:
        print_conversion(p, node);
        break;
    case GATHER:
        spell(p, node, "(($T)(");
        print_kids(p, node);
        PRINT(p, ")");
        break;
    case CALL:
        PRINT(p, "%s(", node->function->name);
        print_kids(p, node);
        break;
    case ATOMIC:
        print_atomic(p, node);
        break;
    default:
        spell(p, node, is_promoted ? "($T)" : "");
        spell(p, node, spelling_of(p, node));
    }
}

static void print_assignment(struct printer *p, const struct node *node)
{
    if (KID(node, 0)->form != SPAN) {
        spell(p, node, "$0 = $1");
        return;
    }
    PRINT(p, "vstore%u", KID(node, 0)->type->lanes);
    spell(p, node, "($1, 0, &");
    print_kids(p, KID(node, 0));
}

static void start_line(struct printer *p)
{
    PRINT(p, "\n%*s", 4 * p->indent, "");
}

static void print_statement(struct printer *p, const struct node *node);

static void print_statements(struct printer *p, const struct node *block)
{
    vec_foreach (kid, &block->kids) {
        if ((*kid)->form == BLOCK) {
            print_statements(p, *kid);
        } else {
            start_line(p);
            print_statement(p, *kid);
        }
    }
}

static void print_block(struct printer *p, const struct node *block)
{
    PRINT(p, " {");
    p->indent++;
    print_statements(p, block);
    p->indent--;
    start_line(p);
    PRINT(p, "}");
}

static void print_loop(struct printer *p, const struct node *loop)
{
    if (loop->form == DO_WHILE) {
        print_statement(p, KID(loop, 0));
        start_line(p);
        PRINT(p, "do");
        print_block(p, KID(loop, 3));
        PRINT(p, " while (");
        print_assignment(p, KID(loop, 2));
        spell(p, loop, ", $1);");
        return;
    }
    if (loop->number) {
        spell(p, loop, "#pragma unroll $N");
        start_line(p);
    }
    PRINT(p, "for (");
    print_assignment(p, KID(loop, 0));
    spell(p, loop, "; $1; ");
    print_assignment(p, KID(loop, 2));
    PRINT(p, ")");
    print_block(p, KID(loop, 3));
}

static void print_return(struct printer *p)
{
    const struct variable *result = p->function->result;

    PRINT(p, result ? "return %s;" : "return%s;", result ? result->name : "");
}

static void print_statement(struct printer *p, const struct node *node)
{
    static const char *const plain[] = {
        [CASE] = "case $N:;",     [DEFAULT] = "default:;", [LABEL] = "label$N:;",
        [GOTO] = "goto label$N;", [BREAK] = "break;",      [CONTINUE] = "continue;"};

    switch (node->form) {
    case ASSIGN:
        print_assignment(p, node);
        PRINT(p, ";");
        break;
    case ATOMIC:
        print_atomic(p, node);
        PRINT(p, ";");
        break;
    case IF:
    case SWITCH:
        spell(p, node, node->form == IF ? "if ($0)" : "switch ($0)");
        print_block(p, KID(node, 1));
        if (node->form == IF && KID(node, 2)->kids.count) {
            PRINT(p, " else");
            print_block(p, KID(node, 2));
        }
        break;
    case FOR:
    case DO_WHILE:
        print_loop(p, node);
        break;
    case RETURN:
        print_return(p);
        break;
    case BARRIER:
        PRINT(p, "barrier(CLK_%s_MEM_FENCE);", node->number == LOCAL ? "LOCAL" : "GLOBAL");
        break;
    default:
        spell(p, node, plain[node->form]);
    }
}

static void print_declarator(struct printer *p, const struct type *type, const char *name)
{
    const struct type *element = type;

    while (element->kind == ARRAY)
        element = element->element;
    PRINT(p, "%s %s", element->name, name);
    for (; type->kind == ARRAY; type = type->element)
        PRINT(p, "[%u]", type->length);
}

static void print_variable(struct printer *p, const struct variable *variable)
{
    const char *space =
        variable->space == PRIVATE || variable->is_image ? "" : space_qualifiers[variable->space];
    const struct type *type = variable->type;

    PRINT(p, "%s%s", space, variable->is_volatile ? "volatile " : "");
    if (variable->role == FLAG)
        PRINT(p, "bool %s", variable->name);
    else if (variable->is_image)
        PRINT(p, "read_only image2d_t %s", variable->name);
    else if (variable->role == RESULT || (variable->is_parameter && type->kind == ARRAY))
        PRINT(p, "%s%s *%s%s", variable->role == INPUT ? "const " : "", type->element->name,
              variable->is_restrict ? "restrict " : "", variable->name);
    else
        print_declarator(p, type, variable->name);

    if (variable->role == RESULT) {
        PRINT(p, " = (global %s *)(out + %u)", type->element->name, variable->offset);
    } else if (variable->initial && !variable->is_parameter) {
        PRINT(p, " = ");
        print_value(type, variable->initial, p->out);
    }
}

static void print_declarations(struct printer *p, const variable_list *variables)
{
    vec_foreach (variable, variables) {
        if (!(*variable)->is_parameter && p->is_used[(*variable)->index]) {
            start_line(p);
            print_variable(p, *variable);
            PRINT(p, ";");
        }
    }
}

static void print_function(struct printer *p, const struct function *function)
{
    const struct range *range = &p->program->range;
    const char *separator = function->result ? "" : ", ";

    p->function = function;
    PRINT(p, "\n\n");
    if (!function->result && range->is_required)
        PRINT(p, "__attribute__((reqd_work_group_size(%zu, %zu, %zu)))\n", range->local[0], range->local[1],
              range->local[2]);
    if (function->result)
        PRINT(p, "%s %s(", function->result->type->name, function->name);
    else
        PRINT(p, "kernel void hunted(global uchar *out");
    vec_foreach (variable, &function->variables) {
        if ((*variable)->is_parameter) {
            PRINT(p, "%s", separator);
            print_variable(p, *variable);
            separator = ", ";
        }
    }
    PRINT(p, ")\n{");
    p->indent = 1;
    print_declarations(p, &function->variables);
    print_statements(p, function->body);
    start_line(p);
    print_return(p);
    PRINT(p, "\n}");
    p->indent = 0;
}

static void mark_used(struct node *node, void *data)
{
    bool *is_used = data;

    if (node->form == VARIABLE)
        is_used[node->variable->index] = true;
    if (node->form == CALL) {
        is_used[node->function->result->index] = true;
        visit_nodes(node->function->body, mark_used, data);
    }
}

static void print_record(struct printer *p, const struct type *record)
{
    PRINT(p, "\n%s {", record->name);
    for (unsigned i = 0; i < record->members.count; i++) {
        PRINT(p, " ");
        print_declarator(p, record->members.items[i].type, arena_printf(p->program->arena, "m%u", i));
        PRINT(p, ";");
    }
    PRINT(p, " };");
}

void print_program(const struct program *program, struct text *out)
{
    struct printer p = {program, .out = out,
                        .is_used = arena_array(program->arena, bool, program->variables.count)};

    visit_nodes(KERNEL(program)->body, mark_used, p.is_used);
    if (program->features & LONG_ATOMICS)
        PRINT(&p, "\n#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
                  "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable");
    if (program->features & HALVES)
        PRINT(&p, "\n#pragma OPENCL EXTENSION cl_khr_fp16 : enable");
    if (program->remarks & ROUNDS_PRODUCT)
        PRINT(&p, "\n#pragma OPENCL FP_CONTRACT OFF");
    vec_foreach (record, &program->records)
        print_record(&p, *record);
    print_declarations(&p, &program->tables);
    vec_foreach (function, &program->functions)
        if (!(*function)->result || p.is_used[(*function)->result->index])
            print_function(&p, *function);
    PRINT(&p, "\n");
}

void print_options(const struct program *program, struct text *out)
{
    text_printf(out, "-w%s%s%s", program->features & VERSION_2 ? " -cl-std=CL2.0" : "",
                is_relaxed(program) ? " -cl-fast-relaxed-math" : "",
                program->remarks & ROUNDS_QUOTIENT ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
}
