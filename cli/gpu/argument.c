#include "cli/gpu/argument.h"

#define KIND(name) (1U << CRULLER_ARG_##name)
#define BUFFERS (KIND(GLOBAL) | KIND(CONSTANT))
#define MEMORY (BUFFERS | KIND(IMAGE))

enum item_kind { SIZE, TYPE, INPUT, OUTPUT, PRINT, RAMP, NO_BUFFER, INTEGER, NORMALIZED, ADDRESSING, FILTER };

/* A word that ends in a colon takes a value. */
static const struct item {
    const char *word;
    enum item_kind kind;
    unsigned allowed;
    cl_uint mode;
} items[] = {
    {"size:", SIZE, .allowed = MEMORY | KIND(LOCAL)},
    {"type:", TYPE, .allowed = MEMORY | KIND(LOCAL) | KIND(VALUE)},
    {"in:", INPUT, .allowed = MEMORY | KIND(VALUE)},
    {"out:", OUTPUT, .allowed = MEMORY},
    {"print", PRINT, .allowed = MEMORY},
    {"ramp", RAMP, .allowed = MEMORY},
    {"null", NO_BUFFER, .allowed = BUFFERS},
    {"integer", INTEGER, .allowed = KIND(IMAGE)},
    {"normalized", NORMALIZED, .allowed = KIND(SAMPLER)},
    {"nearest", FILTER, KIND(SAMPLER), CL_FILTER_NEAREST},
    {"linear", FILTER, KIND(SAMPLER), CL_FILTER_LINEAR},
    {"edge", ADDRESSING, KIND(SAMPLER), CL_ADDRESS_CLAMP_TO_EDGE},
    {"border", ADDRESSING, KIND(SAMPLER), CL_ADDRESS_CLAMP},
    {"repeat", ADDRESSING, KIND(SAMPLER), CL_ADDRESS_REPEAT},
    {"mirror", ADDRESSING, KIND(SAMPLER), CL_ADDRESS_MIRRORED_REPEAT},
};

static bool takes_value(const struct item *item)
{
    return strchr(item->word, ':');
}

static const struct item *item_at(const char *text)
{
    for (const struct item *item = items; item < items + ARRAY_SIZE(items); item++) {
        size_t length = strlen(item->word);

        if (strncmp(text, item->word, length) == 0 &&
            (takes_value(item) || !text[length] || text[length] == ','))
            return item;
    }
    return NULL;
}

static const char *allowed_items(const struct cruller_arg *parameter)
{
    const char *list = "";

    for (size_t i = 0; i < ARRAY_SIZE(items); i++)
        if (items[i].allowed >> parameter->kind & 1)
            list = arena_printf(&cli_arena, "%s %s", list, items[i].word);
    return list;
}

static void apply_item(struct argument *argument, const struct item *item, const char *value)
{
    const char *name = argument->parameter->name;

    switch (item->kind) {
    case SIZE:
        parse_sizes(arena_printf(&cli_arena, "the size of %s", name), value, 1, argument->array.size);
        break;
    case TYPE:
        argument->has_type = type_parse(value, &argument->array.type);
        if (!argument->has_type)
            fail_usage("%s: '%s' is not a scalar or vector type, such as uint or float4", name, value);
        break;
    case INPUT:
        argument->input = value;
        break;
    case OUTPUT:
        argument->output = value;
        break;
    case PRINT:
        argument->is_printed = true;
        break;
    case RAMP:
        argument->is_ramp = true;
        break;
    case NO_BUFFER:
        argument->is_null = true;
        break;
    case INTEGER:
        argument->has_integer_texels = true;
        break;
    case NORMALIZED:
        argument->normalized = CL_TRUE;
        break;
    case ADDRESSING:
        argument->addressing = item->mode;
        break;
    case FILTER:
        argument->filter = item->mode;
        break;
    }
}

/* A file name may hold commas: it runs on to the next named item. */
static size_t item_length(const char *text, const struct item *item)
{
    bool is_file = item && (item->kind == INPUT || item->kind == OUTPUT);
    size_t length = strcspn(text, ",");

    while (is_file && text[length] && !item_at(text + length + 1))
        length += 1 + strcspn(text + length + 1, ",");
    return length;
}

static void parse_items(struct argument *argument, const char *text)
{
    const struct cruller_arg *parameter = argument->parameter;
    bool takes_numbers = parameter->kind == CRULLER_ARG_VALUE || is_memory(parameter);

    while (*text) {
        const struct item *item = item_at(text);
        char *word = arena_strndup(&cli_arena, text, item_length(text, item));
        bool is_number = word[strspn(word, "+-.")] <= '9' || strcasestr("-infinity -nan", word);

        if (item && item->allowed >> parameter->kind & 1)
            apply_item(argument, item, word + strlen(item->word));
        else if (!item && is_number && takes_numbers)
            vec_push(&cli_arena, &argument->numbers.list, word);
        else
            fail_usage("%s (%s) cannot take '%s'; it takes%s%s", parameter->name, parameter->type_name, word,
                       takes_numbers ? " numbers and" : "", allowed_items(parameter));
        text += strlen(word);
        if (*text == ',')
            text++;
    }
}

static const char *signature(const struct cruller_kernel *kernel)
{
    const char *list = "";

    for (uint32_t i = 0; i < kernel->arg_count; i++)
        list = arena_printf(&cli_arena, "%s%s%s %s", list, i ? ", " : "", kernel->args[i].type_name,
                            kernel->args[i].name);
    return arena_printf(&cli_arena, "%s(%s)", kernel->name, list);
}

/* A word without a name is for the first parameter that has no argument yet. */
static void parse_word(const struct cruller_kernel *kernel, struct argument *arguments, const char *word)
{
    size_t name_length = strcspn(word, "=:,");
    const char *name = word[name_length] == '=' ? arena_strndup(&cli_arena, word, name_length) : NULL;
    uint32_t i = 0;

    while (i < kernel->arg_count && (name ? strcmp(kernel->args[i].name, name) != 0 : arguments[i].is_given))
        i++;
    if (i == kernel->arg_count)
        fail_usage("%s has no parameter for '%s'", signature(kernel), word);
    if (arguments[i].is_given)
        fail_usage("%s is given twice", name);
    arguments[i].is_given = true;
    parse_items(&arguments[i], name ? word + name_length + 1 : word);
}

static void choose_type(struct argument *argument)
{
    const struct cruller_arg *parameter = argument->parameter;
    bool has_numbers = argument->numbers.list.count || argument->is_ramp || argument->is_printed;
    bool is_raw = !has_numbers && !argument->array.size[0] && (argument->is_null || argument->input) &&
                  (!argument->input || is_raw_file(argument->input)) &&
                  (!argument->output || is_raw_file(argument->output));

    if (argument->has_type || type_parse(parameter->type_name, &argument->array.type))
        return;
    if (parameter->kind != CRULLER_ARG_IMAGE && !is_raw)
        fail_usage("%s has the type %s: add type:T to say what numbers it holds, as in type:float",
                   parameter->name, parameter->type_name);
    type_parse(parameter->kind == CRULLER_ARG_IMAGE ? "uchar4" : "uchar", &argument->array.type);
}

static void size_value(struct argument *argument)
{
    const struct cruller_arg *parameter = argument->parameter;
    struct array *array = &argument->array;

    if (!argument->input && !argument->numbers.list.count)
        fail_usage("%s (%s) needs a value", parameter->name, parameter->type_name);
    if (parameter->size % type_bytes(&array->type))
        fail_usage("%s has %u bytes, which that type does not fill evenly", parameter->name, parameter->size);
    memcpy(array->size, (size_t[]){parameter->size / type_bytes(&array->type), 1, 1}, sizeof(array->size));
}

static void load_argument(struct argument *argument)
{
    const struct cruller_arg *parameter = argument->parameter;
    bool has_numbers = argument->numbers.list.count;

    if (has_numbers + !!argument->input + argument->is_ramp + argument->is_null > 1)
        fail_usage("%s can take only one of numbers, in:, ramp and null", parameter->name);
    if (argument->is_null && (argument->output || argument->is_printed))
        fail_usage("%s is null, so it has no result", parameter->name);
    if (parameter->kind == CRULLER_ARG_LOCAL && !argument->array.size[0])
        fail_usage("%s is local memory, and needs size:COUNT", parameter->name);

    choose_type(argument);
    if (parameter->kind == CRULLER_ARG_VALUE)
        size_value(argument);
    if (argument->input)
        array_from_file(&argument->array, argument->input);
    else if (has_numbers)
        array_from_numbers(&argument->array, &argument->numbers);
}

/* The type of a wide integer does not tell how deep a picture of it is. It is as deep as what the run read.
 */
static void share_sample_depth(struct argument *arguments, uint32_t count)
{
    bool has_16_bit_samples = false;

    for (uint32_t i = 0; i < count; i++)
        has_16_bit_samples |= arguments[i].array.has_16_bit_samples;
    for (uint32_t i = 0; i < count; i++)
        if (!arguments[i].input || !has_extension(arguments[i].input, ".png"))
            arguments[i].array.has_16_bit_samples = has_16_bit_samples;
}

struct argument *parse_arguments(const struct cruller_kernel *kernel, const struct words *words)
{
    struct argument *arguments = arena_array(&cli_arena, struct argument, kernel->arg_count);

    for (uint32_t i = 0; i < kernel->arg_count; i++)
        arguments[i] = (struct argument){
            .parameter = &kernel->args[i],
            .array.name = kernel->args[i].name,
            .addressing = CL_ADDRESS_CLAMP_TO_EDGE,
            .filter = CL_FILTER_NEAREST,
        };
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        if (kernel->args[i].kind == CRULLER_ARG_PIPE || kernel->args[i].kind == CRULLER_ARG_QUEUE)
            fail("%s is a pipe or a queue, which this command cannot make", kernel->args[i].name);
    vec_foreach (word, &words->list)
        parse_word(kernel, arguments, *word);
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        if (!arguments[i].is_given)
            fail_usage("%s needs an argument for %s", signature(kernel), kernel->args[i].name);
    for (uint32_t i = 0; i < kernel->arg_count; i++)
        if (kernel->args[i].kind != CRULLER_ARG_SAMPLER)
            load_argument(&arguments[i]);
    share_sample_depth(arguments, kernel->arg_count);
    return arguments;
}

void complete_argument(struct argument *argument, const size_t global_size[3])
{
    struct array *array = &argument->array;

    if (!is_memory(argument->parameter) || argument->is_null)
        return;
    if (!array->size[0])
        memcpy(array->size, global_size, sizeof(array->size));
    if (argument->is_ramp)
        array_from_indices(array);
    else if (!array->data)
        array_from_numbers(array, &argument->numbers);
    if (argument->output && has_extension(argument->output, ".png"))
        picture_check(array);
}
