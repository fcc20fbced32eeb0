/* libva, which is loaded only once a program names a display. */
#pragma once

#include <va/va.h>

#define LIBVA_FUNCTIONS(X) X(vaDisplayIsValid) X(vaErrorStr) X(vaExportSurfaceHandle) X(vaSyncSurface)

struct libva {
#define X(name) __typeof__(name) *(name);
    LIBVA_FUNCTIONS(X)
#undef X
};

const struct libva *libva(void); /* NULL if it cannot be loaded. */
