/* The largest source that the compiler takes, with the files that it includes. */
#pragma once

enum { MAX_SOURCE_BYTES = 64 << 20 };
