#pragma once

#include "backend/select/selector.h"

/* For the whole function, after its type mixes. */
void select_known_forms(struct selector *s);
