#include "sim/host.h"

#include <errno.h>
#include <fenv.h>
#include <search.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

#include "hw/checks.h"
#include "hw/commands.h"
#include "support/text.h"

enum { CACHE_LINE = 64 };

static struct sim_options options;
static _Atomic uint64_t modelled_ticks;
static _Atomic uint64_t counted_ns = NANOSECONDS_PER_SECOND;

static bool is_on(const char *variable)
{
    const char *value = getenv(variable);

    return value && strcmp(value, "1") == 0;
}

/* Zero if it is not set. */
static uint64_t read_number(const char *variable)
{
    const char *text = getenv(variable);
    char *end;

    if (!text)
        return 0;

    uint64_t number = strtoull(text, &end, 0);
    if (*end)
        sim_stop("%s takes a number, not '%s'", variable, text);
    return number;
}

static void read_options(void)
{
    const char *device = getenv("CRULLER_SIM_DEVICE");

    options.device = gen_device_by_name(device);
    if (!options.device)
        sim_stop("CRULLER_SIM_DEVICE names an unknown device, '%s'", device);
    options.math_error = is_on("CRULLER_SIM_MATH_ERROR");
    options.swizzles_tiles = options.device->may_swizzle_tiles && !is_on("CRULLER_SIM_ONE_CHANNEL");
    options.checks_ranges = is_on("CRULLER_SIM_RANGES");
    options.counts_path = getenv("CRULLER_SIM_COUNTS");
    options.costs_path = getenv("CRULLER_SIM_COSTS");
    options.codes_path = getenv("CRULLER_SIM_CODES");
    options.profile_path = getenv("CRULLER_SIM_PROFILE");
    options.forms_path = getenv("CRULLER_SIM_FORMS");
    options.check_path = getenv(CHECK_VARIABLE);
    options.is_timed =
        is_on("CRULLER_SIM_TIMING") || options.counts_path || options.profile_path || options.costs_path;
    options.isolates_launches = is_on("CRULLER_SIM_ISOLATE");
    options.loop_ns = read_number("CRULLER_SIM_LOOP_NS");
    if (options.is_timed && options.loop_ns)
        sim_stop("CRULLER_SIM_LOOP_NS cannot be combined with the timing model");
    if (options.is_timed && options.check_path)
        sim_stop("the checks change the code, so they cannot be combined with the timing model");
    modelled_ticks = options.device->timestamp_hz; /* Drivers take 0 and 1 for stamps not yet written. */
}

const struct sim_options *sim_options(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, read_options);
    return &options;
}

uint64_t sim_interleaving_seed(void)
{
    return read_number("CRULLER_SIM_INTERLEAVE");
}

void sim_stop(const char *format, ...)
{
    va_list args;

    /* Never unlocked, so that only the first of several failing threads speaks. */
    flockfile(stderr);
    fputs("cruller-sim: ", stderr);
    va_start(args, format);
    vfprintf(stderr, format, args);
    va_end(args);
    fputc('\n', stderr);
    fflush(stderr);
    if (ftrylockfile(stdout) == 0)
        fflush(stdout);

    /* The driver's exit handlers would wait for the GPU. */
    _exit(SIM_STOP_STATUS);
}

static void *allocated(void *memory)
{
    if (!memory)
        sim_stop("out of memory");
    return memory;
}

void *sim_alloc(size_t size)
{
    return memset(allocated(aligned_alloc(CACHE_LINE, align_up(size + 1, CACHE_LINE))), 0, size);
}

void *sim_realloc(void *memory, size_t size)
{
    return allocated(realloc(memory, size));
}

void *sim_alloc_sparse(size_t size)
{
    return allocated(calloc(1, size));
}

void sim_poison(void *memory, size_t size)
{
    _Static_assert(sizeof(wchar_t) == sizeof(uint32_t), "wmemset fills dwords");
    wmemset(memory, SIM_POISON, size / sizeof(wchar_t));
}

static int compare_text(const void *left, const void *right)
{
    return strcmp(left, right);
}

/* Each line is one write, so that several processes can append to the same file. */
bool sim_append_once(const char *path, const char *line)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *known;
    struct text key = {0};

    text_printf(&key, "%s\n%s", path, line);
    pthread_mutex_lock(&lock);

    bool is_new = !tfind(text_string(&key), &known, compare_text);
    if (is_new) {
        FILE *file = fopen(path, "ae");

        allocated(tsearch(allocated(strdup(text_string(&key))), &known, compare_text));
        if (!file || fprintf(file, "%s\n", line) < 0 || fclose(file))
            sim_stop("cannot write '%s': %s", path, strerror(errno));
    }
    pthread_mutex_unlock(&lock);
    text_free(&key);
    return is_new;
}

pthread_t sim_start_thread(void *(*function)(void *), void *argument)
{
    sigset_t blocked;
    fenv_t environment;
    pthread_attr_t attributes;
    pthread_t thread;

    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    pthread_attr_init(&attributes);
    pthread_attr_setsigmask_np(&attributes, &blocked);

    /* A thread inherits its creator's rounding, flushing and traps. */
    fegetenv(&environment);
    fesetenv(FE_DFL_ENV);
    int error = pthread_create(&thread, &attributes, function, argument);
    fesetenv(&environment);

    pthread_attr_destroy(&attributes);
    if (error)
        sim_stop("cannot start a thread: %s", strerror(error));
    return thread;
}

uint64_t sim_nanoseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NANOSECONDS_PER_SECOND + now.tv_nsec;
}

uint64_t sim_timestamp(void)
{
    uint64_t now = sim_options()->loop_ns ? counted_ns : sim_nanoseconds();
    __uint128_t scaled = (__uint128_t)now * options.device->timestamp_hz;

    return (options.is_timed ? modelled_ticks : scaled / NANOSECONDS_PER_SECOND) &
           low_mask(GEN_TIMESTAMP_BITS);
}

void sim_spend_clocks(uint64_t clocks)
{
    const struct gen_device *device = sim_options()->device;

    modelled_ticks +=
        div_round_up(clocks * (device->timestamp_hz / 1000), device->max_clock_mhz * UINT64_C(1000));
}

void sim_spend_nanoseconds(uint64_t nanoseconds)
{
    counted_ns += nanoseconds;
}

uint64_t sim_counted_nanoseconds(void)
{
    return counted_ns;
}
