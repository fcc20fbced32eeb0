/* The functions that are not templates. */
#include "libocl/prelude.h"

#include "divide64.cl"
#include "enqueue.cl"
#include "image.cl"
#include "integer128.cl"
#include "integer_dot.cl"
#include "math/native.cl"
#include "pipe.cl"
#include "profile.cl"
#include "sub_group_vote.cl"
#include "vload_half.cl"
#include "work_item.cl"
