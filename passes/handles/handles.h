/* The passes that give images, samplers, pipes, queues and events the types that the others expect. */
#pragma once

#include "passes/common/context.h"

void upgrade_images(struct pass_context *ctx);
