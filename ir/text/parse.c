/* Reads what ir_print writes. Values may have any names; blocks are numbered in order. */
#include <stdlib.h>

#include "ir/text/names.h"
#include "support/map.h"

#define SEPARATORS " ,\t\r"

/* A name stands for its value until the whole text is read. */
struct name {
    const char *text;
    struct ir_inst stand_in;
    struct name *next; /* With the same hash. */
};

struct parser {
    struct ir_function *function;
    struct ir_block *block;
    struct map names;
    unsigned line, line_count;
    char *rest;
    struct text *log;
};

static bool fail(const struct parser *p, const char *problem, const char *word)
{
    return log_error(p->log, "line %u: %s '%s'", p->line, problem, word ? word : "");
}

static char *next_word(struct parser *p)
{
    return strtok_r(NULL, SEPARATORS, &p->rest);
}

static int find_word(const char *const *words, int count, const char *word)
{
    for (int i = 0; i < count; i++)
        if (strcmp(words[i], word) == 0)
            return i;
    return -1;
}

static struct ir_inst *stand_in(struct parser *p, const char *text)
{
    uint64_t hash = 0;

    for (const char *c = text; *c; c++)
        hash = hash_mix(hash, *c);

    const void *key = (const void *)(uintptr_t)(hash | 1);
    struct name *first = map_get(&p->names, key);
    for (struct name *name = first; name; name = name->next)
        if (strcmp(name->text, text) == 0)
            return &name->stand_in;

    struct name *name = arena_new(p->function->arena, struct name);
    *name = (struct name){.text = text, .next = first};
    map_set(p->function->arena, &p->names, key, name);
    return &name->stand_in;
}

static struct ir_block *parse_block_name(struct parser *p, const char *word)
{
    char *end;
    unsigned long index = strtoul(word + 1, &end, 10);

    if (word[0] != 'b' || end == word + 1 || (*end && strcmp(end, ":") != 0) || index >= p->line_count)
        return NULL;
    while (p->function->blocks.count <= index)
        ir_add_block(p->function);
    return p->function->blocks.items[index];
}

static struct ir_inst *parse_value(struct parser *p, const char *word)
{
    if (word[0] == '%')
        return stand_in(p, word);

    char *end;
    uint64_t value = strtoull(word, &end, 0);
    int type = end != word && *end == ':' ? find_word(ir_type_names, IR_TUPLE, end + 1) : -1;
    return type > IR_VOID ? ir_const(p->function, type, value) : NULL;
}

static bool parse_attribute(struct ir_inst *inst, const char *word)
{
    const char *names = ir_ops[inst->op].attributes;
    size_t word_length = strcspn(word, "=");
    int flag = find_word(ir_flag_names, IR_FLAG_COUNT, word);

    for (unsigned i = 0; *names && word[word_length]; i++) {
        size_t length = strcspn(names, " ");

        if (length == word_length && memcmp(names, word, length) == 0) {
            inst->attributes[i] = strtoul(word + length + 1, NULL, 0);
            return true;
        }
        names += length + (names[length] == ' ');
    }
    if (flag >= 0)
        inst->flags |= 1 << flag;
    return flag >= 0 || strcmp(word, "divergent") == 0;
}

static bool parse_opcode(struct ir_inst *inst, char *word)
{
    char *dot = strchr(word, '.');
    int type = dot ? find_word(ir_type_names, IR_TUPLE + 1, dot + 1) : IR_VOID;

    if (dot)
        *dot = '\0';
    inst->type = type;
    while (inst->op < IR_OP_COUNT && strcmp(ir_ops[inst->op].name, word) != 0)
        inst->op++;
    return type >= 0 && inst->op < IR_OP_COUNT && inst->op != IR_CONST;
}

static bool parse_inst(struct parser *p, char *word)
{
    VEC(struct ir_inst *) sources = {0};
    struct ir_inst model = {0}, *name = NULL;

    if (word[0] == '%') {
        name = stand_in(p, word);
        if (name->replacement)
            return fail(p, "second definition of", word);
        word = next_word(p);
        word = word && strcmp(word, "=") == 0 ? next_word(p) : NULL;
    }
    if (!word || !parse_opcode(&model, word))
        return fail(p, "unknown operation", word);

    while ((word = next_word(p))) {
        struct ir_inst *value = parse_value(p, word);
        bool takes_block = ir_has(&model, IR_ENDS_BLOCK) && !p->block->succ[1];
        struct ir_block *target = takes_block ? parse_block_name(p, word) : NULL;

        if (value)
            vec_push(p->function->arena, &sources, value);
        else if (target)
            p->block->succ[ir_succ_count(p->block)] = target;
        else if (!parse_attribute(&model, word))
            return fail(p, "unexpected", word);
    }
    model.src = sources.items;
    model.src_count = sources.count;

    bool is_leaf = ir_has(&model, IR_LEAF) && !sources.count;
    struct ir_inst *inst = is_leaf ? ir_leaf(p->function, &model) : ir_copy_inst(p->function, &model);
    if (!is_leaf)
        ir_insert(p->block, NULL, inst);
    if (name)
        name->replacement = inst;
    return true;
}

static bool parse_label(struct parser *p, const char *word)
{
    p->block = parse_block_name(p, word);
    if (!p->block)
        return fail(p, "bad label", word);
    while ((word = next_word(p))) {
        struct ir_block *pred = parse_block_name(p, word);

        if (pred)
            vec_push(p->function->arena, &p->block->preds, pred);
        else if (strcmp(word, "from") != 0)
            return fail(p, "bad predecessor", word);
    }
    return true;
}

static bool parse_line(struct parser *p, char *line)
{
    char *word = strtok_r(line, SEPARATORS, &p->rest);

    if (!word)
        return true;
    if (strcmp(word, "function") == 0) {
        word = next_word(p);
        p->function->name = word;
        return word || fail(p, "no name after", "function");
    }
    return word[strlen(word) - 1] == ':' ? parse_label(p, word) : parse_inst(p, word);
}

static bool bind_names(const struct parser *p)
{
    ir_foreach_block (block, p->function) {
        ir_foreach_inst (inst, block) {
            ir_foreach_src (source, inst) {
                if (!(*source)->block && !(*source)->replacement)
                    return log_error(
                        p->log, "%s is not defined",
                        ((struct name *)((char *)*source - offsetof(struct name, stand_in)))->text);
            }
            ir_resolve_sources(inst);
        }
    }
    return true;
}

struct ir_function *ir_parse(struct arena *arena, const char *source, struct text *log)
{

    struct parser p = {.function = ir_new_function(arena, "unnamed"), .log = log, .line_count = 1};
    char *lines = arena_strdup(arena, source);

    p.block = p.function->blocks.items[0];
    for (const char *c = source; *c; c++)
        p.line_count += *c == '\n';
    for (p.line = 1; lines; p.line++)
        if (!parse_line(&p, strsep(&lines, "\n")))
            return NULL;
    return bind_names(&p) && ir_validate(p.function, log) ? p.function : NULL;
}
