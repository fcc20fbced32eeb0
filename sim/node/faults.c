#include "sim/node/faults.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "hw/isa/rules.h"
#include "sim/eu/interpret.h"
#include "sim/host.h"
#include "sim/units/message.h"

static const char *const names[] = {
#define X(id, name) name,
    FAULTS(X)
#undef X
};

static size_t chosen = ARRAY_SIZE(names);
static uint64_t number;
static const char *form;
static atomic_bool has_hung;

static void read_choice(void)
{
    const char *text = getenv("CRULLER_SIM_FAULT");

    if (!text || !*text)
        return;

    size_t length = strcspn(text, ":");
    for (size_t i = 0; i < ARRAY_SIZE(names); i++)
        if (strlen(names[i]) == length && strncmp(names[i], text, length) == 0)
            chosen = i;

    if (chosen == FAULT_HUNG_FORM || chosen == FAULT_WRONG_FORM) {
        if (!text[length] || !text[length + 1])
            sim_stop("CRULLER_SIM_FAULT is '%s', which needs ':' and the text of a form", text);
        form = strdup(text + length + 1);
        return;
    }

    char *end = NULL;
    if (text[length])
        number = strtoull(text + length + 1, &end, 10);
    if (chosen == ARRAY_SIZE(names) || (end && (*end || !number)))
        sim_stop("CRULLER_SIM_FAULT is '%s', not a kind of fault with an optional ':N'", text);
}

static bool is_chosen(enum fault fault)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, read_choice);
    return chosen == fault;
}

bool fault_strikes(enum fault fault)
{
    static atomic_uint_fast64_t occasions;

    return is_chosen(fault) && (!number || ++occasions == number);
}

uint64_t fault_limit(enum fault fault)
{
    return is_chosen(fault) ? number : UINT64_MAX;
}

static const struct eu_step *run_rightly(struct eu_thread *thread, const struct eu_step *step)
{
    return is_send(&step->inst->gen) ? message_send(thread, step) : eu_interpret(thread, step);
}

static const struct eu_step *hang(struct eu_thread *thread, const struct eu_step *step)
{
    if (eu_enabled(thread, &step->mask))
        has_hung = true;
    return run_rightly(thread, step);
}

/* The lowest bit of each result is wrong. What has no result in the general registers is not done at all. */
static const struct eu_step *run_wrongly(struct eu_thread *thread, const struct eu_step *step)
{
    const struct gen_inst *inst = &step->inst->gen;
    uint32_t lanes = eu_enabled(thread, &step->mask);

    if (inst->dst.file != GEN_GRF || inst->dst.indirect)
        return step + 1;

    const struct eu_step *next = run_rightly(thread, step);
    uint8_t *result = thread->general + inst->dst.nr * GEN_GRF_BYTES;
    if (is_send(inst)) {
        for (unsigned byte = 0; lanes && byte < GEN_GRF_BYTES; byte += sizeof(uint32_t))
            result[byte] ^= 1;
    } else {
        for (unsigned lane = 0; lane < inst->exec_size; lane++)
            result[destination_byte(&inst->dst, lane)] ^= lanes >> lane & 1;
    }
    return next;
}

bool fault_add_step(struct eu_kernel *kernel, const struct eu_inst *inst)
{
    struct text forms = {0};

    if (!is_chosen(FAULT_HUNG_FORM) && !is_chosen(FAULT_WRONG_FORM))
        return false;
    gen_list_forms(&inst->gen, inst->gen.desc, &forms);

    bool is_named = strstr(text_string(&forms), form);
    text_free(&forms);
    if (is_named)
        eu_add_step(kernel, inst, is_chosen(FAULT_HUNG_FORM) ? hang : run_wrongly);
    return is_named;
}

bool fault_take_hang(void)
{
    return atomic_exchange(&has_hung, false);
}
