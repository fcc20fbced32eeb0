file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(frontend STATIC ${sources})
target_link_libraries(frontend PUBLIC hw llvm_helpers)
add_subdirectory(il)

set(base_header ${CRULLER_CLANG_HEADERS}/opencl-c-base.h)
set(mended_header ${PROJECT_SOURCE_DIR}/libocl/mended_macros.h)
set(dialect_header ${PROJECT_SOURCE_DIR}/libocl/intel_dialect.h)
set_source_files_properties(frontend.c PROPERTIES
    COMPILE_DEFINITIONS "BASE_HEADER=\"${base_header}\";MENDED_HEADER=\"${mended_header}\";DIALECT_HEADER=\"${dialect_header}\""
    OBJECT_DEPENDS "${base_header};${mended_header};${dialect_header}")

# The shim is glue: optimising it would only lengthen the build.
set_source_files_properties(shim.cpp PROPERTIES COMPILE_OPTIONS "-O1;-fno-sanitize=all")

# Only where Clang is linked statically can the linker redirect its calls.
set(wrapped _ZN5clang4Sema23BuildOverloadedCallExprEPNS_5ScopeEPNS_4ExprEPNS_20UnresolvedLookupExprENS_14SourceLocationEN4llvm15MutableArrayRefIS4_EES7_S4_bb)
add_library(frontend_static STATIC static/exact_overloads.cpp static/foreign_targets.c)
target_compile_definitions(frontend_static PRIVATE WRAPPED_SYMBOL="${wrapped}")
target_compile_options(frontend_static PRIVATE -O1 -fno-sanitize=all)
target_link_libraries(frontend_static PRIVATE llvm_headers)
target_link_options(frontend_static INTERFACE LINKER:--wrap=${wrapped})
target_link_libraries(llvm INTERFACE frontend_static)

set(foreign
    _ZN5clang27CreateRISCVIntrinsicManagerERNS_4SemaE
    _ZN5clang4Sema26CheckTSBuiltinFunctionCallERKNS_10TargetInfoEjPNS_8CallExprE
    _ZN5clang7CodeGen15CodeGenFunction18EmitARMBuiltinExprEjPKNS_8CallExprENS0_15ReturnValueSlotEN4llvm6Triple8ArchTypeE
    _ZN5clang7CodeGen15CodeGenFunction22EmitAArch64BuiltinExprEjPKNS_8CallExprEN4llvm6Triple8ArchTypeE)
foreach(name AArch64 AMDGPU ARM Hexagon LoongArch Mips NVPTX PPC RISCV SPIRV64AMDGCN SystemZ VE WebAssembly X86_32 X86_64)
    string(LENGTH ${name}TargetInfo length)
    list(APPEND foreign _ZNK5clang7targets${length}${name}TargetInfo17getTargetBuiltinsEv)
endforeach()
foreach(symbol ${foreign})
    target_link_options(frontend_static INTERFACE LINKER:--defsym=${symbol}=foreign_target)
endforeach()
