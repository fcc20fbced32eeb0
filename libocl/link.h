/* Links the built-in functions into a program. */
#pragma once

#include <llvm-c/Core.h>

#include "support/text.h"

enum libocl_flags {
    LIBOCL_RELAXED_MATH = 1, /* The short forms that -cl-unsafe-math-optimizations allows. */
    LIBOCL_ROUNDED_SQRT = 2, /* -cl-fp32-correctly-rounded-divide-sqrt */
    LIBOCL_DEFER_HEAVY = 4,  /* Long functions that touch no memory stay declarations, for a later call. */
    LIBOCL_NO_DENORMALS = 8, /* The chip always flushes denormal floats. */
};

/* The operators that the hardware lacks are ordinary functions of the library, with scalar operands:
 *     __libocl_frem_f16, _f32, _f64     __libocl_fdiv_f64     __libocl_fdiv_f32 (correctly rounded)
 *     __libocl_sdiv_i64, __libocl_udiv_i64, __libocl_srem_i64, __libocl_urem_i64
 *     the same with _i128, and __libocl_u128_to_f32, __libocl_f64_to_s128 and the like: on ulong2, low half
 * first The library's own code never uses those operators, but for 64-bit division by a constant. */

/* Gives a body to each function that `module` declares and uses, if the library has it, and to all that those
 * call. The new definitions are internal, alwaysinline and spir_func; the LLVMValueRef of a declaration may
 * not survive. Other declarations are left alone. The bodies use vectors, and the intrinsics of gen.h. Fails
 * only if a declaration has the name of a built-in and another type; `culprit` is then its symbol. */
bool libocl_link(LLVMModuleRef module, unsigned flags, struct text *culprit);
