/* The OpenCL functions that MPFR lacks, or defines differently, in MPFR's style. */
#pragma once

#include <mpfr.h>

typedef int unary_reference(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode);
typedef int binary_reference(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode);

unary_reference exact_rsqrt, exact_recip, exact_lgamma, exact_gamma_sign, exact_logb, exact_frexp,
    exact_frexp_exponent, exact_modf, exact_sign, exact_degrees, exact_radians;
binary_reference exact_powr, exact_rootn, exact_ldexp, exact_remquo_quotient;
