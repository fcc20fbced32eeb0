/* How many pages the work-groups of a launch keep in use. */
#pragma once

#include "ir/variants/variants.h"

struct ir_page_use {
    uint32_t pages; /* The most that a loop of one group comes back to in each iteration. */
    float lines;    /* How many lines a work-item's share of those loops reads from them. */
};

/* Takes a cleaned unit into which all facts of the launch have been put. Zeros if nothing is known. */
struct ir_page_use ir_find_page_use(const struct ir_facts *launch);
