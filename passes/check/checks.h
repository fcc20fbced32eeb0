/* The parts of the passes that make a kernel post the events of hw/checks.h. */
#pragma once

#include "hw/checks.h"
#include "llvm/build.h"

/* What prepare_checks leaves for insert_checks: a kind of metadata, and two functions. */
#define SOURCE_MARK "cruller-source"
#define HOLD_MARK "__gen_check_hold"
#define SUB_GROUP_BARRIER_MARK "__gen_check_sub_group_barrier"

struct checks {
    struct pass_context *ctx;
    VEC(struct check_site) sites;
    VEC(char) text;
    struct map places;    /* Their offsets in the text, by position plus 1. */
    struct map variables; /* Their sites. */
    line_list *sources;

    /* The rest is of the current function. */
    struct function_checks {
        LLVMValueRef mailbox, body; /* `body` is the first instruction after those that begin the checks. */
        struct map declared, bases;
        struct map read_sites, suspects, shadows, choices;
    } function;
};

/* events.c */

/* What is NULL is zero. */
struct event {
    LLVMValueRef base, size, unset, address, value;
};

uint32_t add_text(struct checks *c, const char *text, size_t length);
uint32_t add_site(struct checks *c, struct check_site site);
uint32_t add_site_at(struct checks *c, LLVMValueRef inst, struct check_site site);
LLVMValueRef add_table(struct checks *c);

LLVMValueRef build_mailbox(struct pass_context *ctx);
LLVMValueRef build_number(struct pass_context *ctx, LLVMValueRef pointer);
void post(const struct checks *c, uint32_t site, struct event event);
LLVMValueRef build_answer(const struct checks *c);

/* regions.c: which variable or argument a pointer is meant to stay in. These move the builder. */

struct origin {
    uint32_t region;   /* As in a site. */
    LLVMValueRef base; /* As in an event. */
    bool is_libocls, is_global;
};

void declare_variables(struct checks *c, const value_list *instructions);
struct origin origin_of(struct checks *c, LLVMValueRef pointer);

/* unset.c: which values come from uninitialised memory. These move the builder too. */

/* `read_sites` has the instructions that may read some. No event may have been posted among the others. */
void find_suspects(struct checks *c, const value_list *instructions);

LLVMValueRef build_unset_lanes(struct checks *c, LLVMValueRef value, LLVMValueRef before); /* Or NULL. */
void post_use(struct checks *c, LLVMValueRef value, LLVMValueRef user);
void check_branch(struct checks *c, LLVMValueRef branch);
