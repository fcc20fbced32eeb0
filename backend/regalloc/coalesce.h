#pragma once

#include "backend/mir/mir.h"

/* As coalesce_phis, and lets messages write into the registers of phis. Those must then not be spilled. */
void coalesce_phis_and_answers(struct mir_function *function);
