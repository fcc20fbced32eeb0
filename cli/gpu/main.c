/* cruller-gpu: the commands that bin/cruller hands on. */
#include "cli/gpu/gpu.h"

const char path_to_prefix[] = "../..";

int main(int argc, char **argv)
{
    static const struct command *const commands[] = {&run_command, &profile_command, &devices_command,
                                                     &selftest_command};

    for (size_t i = 0; argc > 1 && i < ARRAY_SIZE(commands); i++)
        if (strcmp(argv[1], commands[i]->name) == 0)
            return cli_run(commands[i], argc - 1, argv + 1);
    fail_usage("this program is a part of the cruller command");
}
