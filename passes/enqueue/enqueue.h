/* Device-side enqueue: docs/internals/runtime.md describes it. Each pass is described atop the file of its
 * name. */
#pragma once

#include "llvm/context.h"

/* The name of a block's kernel starts so. */
#define BLOCK_PREFIX "block."

/* What stands for the number of an image's argument, until number_images. */
#define IMAGE_NUMBER "__gen_image_number."

/* On each module as it comes, since an object must be valid LLVM. */
void lower_launches(struct pass_context *ctx);
