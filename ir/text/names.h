/* The words that the printer and the parser share. */
#pragma once

#include "ir/ir.h"

enum { IR_FLAG_COUNT = 8 };

extern const char *const ir_type_names[IR_TUPLE + 1];
extern const char *const ir_flag_names[IR_FLAG_COUNT];
