/* Gen has no flat address space. As a 64-bit number, a private or local pointer is its offset plus a tag in
 * bits that no address uses, so that it is never NULL and a generic pointer tells its space. */
#pragma once

#include <stdint.h>

#define PRIVATE_POINTER_TAG (UINT64_C(1) << 62)
#define LOCAL_POINTER_TAG (UINT64_C(1) << 61)
