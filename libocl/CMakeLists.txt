# OpenCL C -clang-> bitcode -llvm-link, opt-> one module -libocl-pack-> an archive, embedded by link.c.

# All of opencl-c.h is read: a definition would hide the overloads that Clang declares on demand.
set(clang_flags -cc1 -triple spir64 -x cl -cl-std=CL3.0 -cl-ext=+all -finclude-default-header
    -D__opencl_c_named_address_space_builtins -nostdsysteminc -internal-isystem ${CRULLER_CLANG_HEADERS}
    -I${PROJECT_SOURCE_DIR} -O2 -disable-llvm-passes -relaxed-aliasing -ffp-contract=off -discard-value-names
    -Wall -emit-llvm-bc)

set(bitcode_files)
function(compile_builtins name source)
    add_custom_command(OUTPUT ${name}.bc
        COMMAND ${CRULLER_CLANG} ${clang_flags} ${ARGN} ${CMAKE_CURRENT_SOURCE_DIR}/builtins/${source}
            -dependency-file ${name}.d -MT ${name}.bc -o ${name}.bc
        DEPENDS builtins/${source}
        DEPFILE ${name}.d
        VERBATIM)
    set(bitcode_files ${bitcode_files} ${name}.bc PARENT_SCOPE)
endfunction()

compile_builtins(untyped untyped.cl)
foreach(type char uchar short ushort int uint long ulong half float double)
    compile_builtins(${type} typed.cl -DT=${type})
endforeach()

# Selects are formed before instcombine, which would sink their operands into the arms of the branch.
set(clean_up "sroa,early-cse,simplifycfg,instcombine<no-verify-fixpoint>")
set(passes "function(lower-expect,sroa),always-inline,globaldce"
    "function(${clean_up},loop(loop-rotate,loop-unroll-full),${clean_up},simplifycfg,adce),globaldce")
list(JOIN passes "," passes)

add_executable(libocl-pack pack.c mangling.c)
target_link_libraries(libocl-pack PRIVATE support llvm_shared)
set_target_properties(libocl-pack PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(archive ${CMAKE_CURRENT_BINARY_DIR}/libocl.archive)
add_custom_command(OUTPUT ${archive}
    COMMAND ${CRULLER_LLVM_BINDIR}/llvm-link ${bitcode_files} -o linked.bc
    COMMAND ${CRULLER_LLVM_BINDIR}/opt -passes=${passes}
        -phi-node-folding-threshold=16 -two-entry-phi-node-folding-threshold=16
        -unroll-threshold=2000 -enable-noalias-to-md-conversion=false -strip-named-metadata
        linked.bc -o optimised.bc
    COMMAND libocl-pack optimised.bc ${archive}
    DEPENDS ${bitcode_files} libocl-pack
    VERBATIM)

add_library(libocl STATIC forward.c link.c mangling.c ${archive})
target_link_libraries(libocl PUBLIC support llvm_headers)
set_target_properties(libocl PROPERTIES PREFIX "")
set_source_files_properties(link.c PROPERTIES
    COMPILE_DEFINITIONS LIBOCL_ARCHIVE="${archive}" OBJECT_DEPENDS ${archive})
