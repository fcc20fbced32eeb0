/* For programs: macros that Clang's header gets wrong. */

/* Clang's is no constant. */
#undef NAN
#define NAN __builtin_nanf("0x3fffff")

/* These must be no constants: LLVM 22 crashes when it folds their casts. */
#ifdef CLK_NULL_EVENT
#undef CLK_NULL_EVENT
#undef CLK_NULL_RESERVE_ID
#define CLK_NULL_EVENT __builtin_astype((size_t){__SIZE_MAX__}, clk_event_t)
#define CLK_NULL_RESERVE_ID __builtin_astype((size_t){__SIZE_MAX__}, reserve_id_t)
#endif

/* As in Intel's header. The specification has no NULL before 2.0, and programs pass it for events. */
#if __OPENCL_C_VERSION__ < 200
#undef NULL
#define NULL 0
#endif

/* Intel's header has these before OpenCL C 3.0 too. */
#if __OPENCL_C_VERSION__ < 200
#define __opencl_c_images 1
#elif __OPENCL_C_VERSION__ == 200
#define __opencl_c_3d_image_writes 1
#define __opencl_c_subgroups 1
#endif

/* These features come with their extension, in every version. */
#if __OPENCL_C_VERSION__ < 300
#define __opencl_c_integer_dot_product_input_4x8bit 1
#define __opencl_c_integer_dot_product_input_4x8bit_packed 1
#endif
