/* Whose batch is running. Shipped drivers break some written rules, and a check may excuse those drivers by
 * name. Any other program, Cruller included, is held to every rule. */
#pragma once

#include "support/util.h"

enum driver {
    DRIVER_UNEXCUSED = 0,
    DRIVER_INTEL = 1 << 0,
    DRIVER_MESA = 1 << 1,
    DRIVER_BEIGNET = 1 << 2,
    DRIVER_SHIPPED = DRIVER_INTEL | DRIVER_MESA | DRIVER_BEIGNET,
};

/* The driver whose library holds this code address. */
enum driver driver_at(const void *code);

void driver_begin_batch(enum driver driver);

/* Whether the running batch is from one of a set of drivers. */
bool driver_is(unsigned drivers);

/* Stops unless the rule holds, or the batch is from a driver that is known to ship in breach of it. */
void driver_require(bool holds, unsigned excused, const char *rule);
