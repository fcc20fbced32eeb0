/* A range of addresses that STATE_BASE_ADDRESS has set. */
#pragma once

#include "support/util.h"

struct heap {
    uint64_t base, size;
    bool is_set;
};

/* The address of a range of a heap. Stops the simulator, naming `what`, if it is out of bounds. */
uint64_t heap_address(const struct heap *heap, uint64_t offset, uint64_t size, const char *what);
