/* Running the user's command. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/cli.h"

/* As a shell reports them. */
enum { EXIT_CANNOT_EXECUTE = 126, EXIT_NOT_FOUND = 127, EXIT_SIGNAL_BASE = 128 };

static sighandler_t on_interrupt;

pid_t start_child(void)
{
    pid_t child = fork();

    if (child < 0)
        fail("cannot start a process: %s", strerror(errno));
    if (child)
        on_interrupt = signal(SIGINT, SIG_IGN);
    else
        prctl(PR_SET_PDEATHSIG, SIGTERM);
    return child;
}

int wait_for_child(pid_t child)
{
    int status;

    if (waitpid(child, &status, 0) < 0)
        fail("cannot wait for the command: %s", strerror(errno));
    signal(SIGINT, on_interrupt);
    return WIFSIGNALED(status) ? EXIT_SIGNAL_BASE + WTERMSIG(status) : WEXITSTATUS(status);
}

void exec_command(char **argv)
{
    execvp(argv[0], argv);

    int cause = errno;
    fprintf(stderr, "cruller: error: cannot run '%s': %s\n", argv[0], strerror(cause));
    _exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_EXECUTE);
}
