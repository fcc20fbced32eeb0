/* An image of one or two channels, seen as one of four: see CRULLER_SURFACE_ARG_WIDE. */
#pragma once

#include "runtime/memory/memory.h"

/* False if the image has none. `view` is then its own layout. */
bool find_wide_view(cl_mem image, struct image_layout *view);
