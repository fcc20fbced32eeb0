/* All that a person needs to repeat a launch. */
#include "generator/program.h"

static void print_sizes(const char *name, const size_t *sizes, unsigned count, struct text *out)
{
    for (unsigned i = 0; i < count; i++)
        text_printf(out, "%s%zu", i ? "," : name, sizes[i]);
}

static void print_placement(const struct variable *array, struct text *out)
{
    static const char *const holders[] = {"a buffer", "a sub-buffer", "shared memory"};

    text_printf(out, "\n   %s: ", array->name);
    if (array->same_as)
        text_printf(out, "the memory of %s", array->same_as->name);
    else
        text_printf(out, "%u elements in %s", array->type->length, holders[array->holder]);
    if (array->before || array->after)
        text_printf(out, ", with %u bytes before and %u after", array->before, array->after);
    if (array->entry)
        text_printf(out, "; points at element %u", array->entry);
}

void describe_program(const struct program *program, const char *title, struct text *out)
{
    const struct range *range = &program->range;

    text_printf(out, "/* %s\n   options ", title);
    print_options(program, out);
    print_sizes("\n   global ", range->global, range->dimensions, out);
    print_sizes(" local ", range->local, range->driver_chooses ? 0 : range->dimensions, out);
    print_sizes(" offset ", range->offset, range->dimensions, out);
    text_printf(out, "%s", program->is_reloaded ? "\n   from its binary" : "");
    vec_foreach (variable, &KERNEL(program)->variables) {
        if (is_buffer(*variable))
            print_placement(*variable, out);
        if ((*variable)->is_parameter && (*variable)->space == PRIVATE) {
            text_printf(out, "\n   %s = ", (*variable)->name);
            print_value((*variable)->type, (*variable)->initial, out);
        }
    }
    text_printf(out, " */");
    print_program(program, out);
}
