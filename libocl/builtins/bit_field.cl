/* cl_khr_extended_bit_ops. A field may be empty, or fill its type. */
#include "libocl/type.h"

HELPER U low_bits(uint count)
{
    return count < BITS ? ((U)1 << count) - 1 : (U)-1;
}

BUILTIN T bitfield_insert(T base, T insert, uint offset, uint count)
{
    U field = low_bits(count) << offset;

    return (base & ~field) | ((U)insert << offset & field);
}

BUILTIN U bitfield_extract_unsigned(T base, uint offset, uint count)
{
    return (U)base >> offset & low_bits(count);
}

BUILTIN S bitfield_extract_signed(T base, uint offset, uint count)
{
    S at_top = (U)base << (BITS - offset - count);

    return count ? at_top >> (BITS - count) : 0;
}

BUILTIN T bit_reverse(T x)
{
#if BITS == 64
    return upsample(__gen_bit_reverse((uint)x), __gen_bit_reverse((uint)(x >> 32)));
#else
    return __gen_bit_reverse((uint)x) >> (32 - BITS);
#endif
}
