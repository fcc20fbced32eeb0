#include <stdlib.h>
#include <unistd.h>

#include "cli/cli.h"
#include "runtime/i915/node.h"

static int devices(int argc, char **argv)
{
    static struct text passed_over;
    struct option_parser parser = {argc, argv, "", .names = &(const struct option){0}};
    struct i915_node node;

    next_option(&parser);
    if (parser.operands.list.count)
        fail_usage("this command takes no arguments");

    bool found = i915_open(&node, &passed_over);
    fputs(text_string(&passed_over), stdout);
    if (found) {
        printf("%s: %s (%s, %#06x), %u EUs%s\n", node.path, node.chip->marketing_name, node.chip->name,
               node.chip->pci_id, node.eu_count, is_on_simulator() ? ", simulated" : "");
        close(node.fd);
        return EXIT_SUCCESS;
    }
    if (!passed_over.length)
        puts("There is no render node in /dev/dri: this machine has no GPU, or i915 is not loaded.");
    puts("Cruller has no GPU to use here. 'cruller sim -- COMMAND' runs a program on a simulated one.");
    return EXIT_FAILURE;
}

const struct command devices_command = {
    .name = "devices",
    .run = devices,
    .help = "Usage: cruller devices\n"
            "List the GPU that the driver would use, and say why it passes over any other.\n"
            "The exit status is 1 when there is none.\n",
};
