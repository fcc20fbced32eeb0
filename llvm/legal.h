/* Legal scalar LLVM: what the passes leave, and the translation to Gen IR takes.
 *
 * A legal module has kernels and subroutines as definitions, and in them only:
 * - Values of type i1, i8, i16, i32, i64, half, float and double. The operands may be undef or poison, but
 *   never constant expressions.
 * - br, ret and unreachable, with every block reachable; phi, select, freeze,
 *   compares, casts and arithmetic. There is no frem, no fdiv of doubles, and no 64-bit division or remainder
 *   but by a constant. On i1 there is only and, or, xor, select, phi, freeze and the casts to and from
 *   integers.
 * - Calls to the intrinsics of libocl/gen.h, known by their base names, and to these, which are not mangled:
 *       iN  __gen_arg.iN(i32 arg, i32 offset)    bytes of a value argument, naturally aligned
 *       i32 __gen_bias(i32 arg, i32 low_zeros)   the offset of a pointer argument in its surface
 *       i32 __gen_variable(i32 offset, i32 size, i32 alignment)   the address of a private variable
 *       i64 __gen_data_address()
 *       iN  __gen_first_lane.iN(iN value)
 *       sampler __gen_sampler_literal(i32 bits)
 *   The parameters of the kernel are used directly when they are scalars, images or samplers.
 * - Direct calls to subroutines, whose parameters are i32, i64, half, float or double. The result is void,
 * one of those, or a struct of them that is read only by extractvalue, and built by insertvalue on a
 * constant.
 * - Of LLVM's intrinsics, the scalar fma, fmuladd, fabs, minnum, maxnum, smin, smax, umin, umax, abs, ctpop,
 *   ctlz, cttz, and sadd, uadd, ssub and usub with saturation.
 * - Loads and stores of i8, i16 and i32 at any alignment, and of 2 to 4 i32 as a vector, aligned to 4 or
 *   more. A loaded vector, or a texel, is used only by extractelement at a constant index; a stored one is a
 *   constant, or a chain of insertelement on a constant.
 * - No pointer but ptrtoint of a parameter (to i32 for a local one, else to i64), and inttoptr as the address
 *   of a load, store or atomic. The address space of that inttoptr says how to reach the memory: see
 *   enum legal_space. */
#pragma once

#include "program/spaces.h"

enum legal_space {
    LEGAL_PRIVATE = 0, /* An i32 offset into the work-item's private variables. */
    LEGAL_GLOBAL = 1,  /* An i64 address. */
    LEGAL_LOCAL = 3,   /* An i32 offset into local memory. */
    LEGAL_DATA = 254,  /* From here on, an i32 offset into a known buffer. */
    LEGAL_PRINTF = 255,
    LEGAL_ARG = 256, /* Plus the number of the argument. */
};

static inline enum ir_space ir_space_of(unsigned legal)
{
    switch (legal) {
    case LEGAL_PRIVATE:
        return IR_SPACE_PRIVATE;
    case LEGAL_LOCAL:
        return IR_SPACE_LOCAL;
    case LEGAL_DATA:
        return IR_SPACE_DATA;
    case LEGAL_PRINTF:
        return IR_SPACE_PRINTF;
    default:
        return legal >= LEGAL_ARG ? IR_SPACE_ARG + legal - LEGAL_ARG : IR_SPACE_GLOBAL;
    }
}

/* An attribute of a function whose source converts between pointers and integers. */
#define LEGAL_CASTS_POINTERS "cruller-casts-pointers"

enum { LEGAL_MAX_ARGUMENT_DWORDS = 24, LEGAL_MAX_RESULT_DWORDS = 16 }; /* Of a subroutine. */
