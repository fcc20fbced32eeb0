/* The templates: compiled once for each scalar type T. The linker makes the vector form of an element-wise
 * function from its scalar form, or from lane_NAME where the lanes of a vector behave differently. */
#include "libocl/type.h"

#include "async_copy.cl"
#include "collective.cl"
#include "select.cl"
#include "shuffle.cl"
#include "sub_group_shuffle.cl"
#include "vload.cl"

#if KIND == KIND_UNSIGNED
#include "sub_group_block.cl"
#endif

#if KIND != KIND_REAL
#include "bit_field.cl"
#include "convert_to_integer.cl"
#include "integer.cl"
#endif

#if BITS >= 32
#include "atomic.cl"
#include "atomic_c11.cl"
#endif

#if KIND == KIND_REAL
#include "common.cl"
#include "convert_to_real.cl"
#include "geometric.cl"
#include "math/parts.cl"
#include "math/pointer_forms.cl"
#include "math/rounding.cl"
#include "relational.cl"
#endif

#if KIND == KIND_REAL && BITS == 16
#include "math/half.cl"
#elif KIND == KIND_REAL
#include "math/divide.cl"
#include "math/erf.cl"
#include "math/exp.cl"
#include "math/gamma.cl"
#include "math/hyperbolic.cl"
#include "math/inverse_trig.cl"
#include "math/log.cl"
#include "math/pow.cl"
#include "math/remainder.cl"
#include "math/roots.cl"
#include "math/trig.cl"
#endif

#if KIND == KIND_REAL && BITS == 32
#include "math/flushing.cl"
#endif
