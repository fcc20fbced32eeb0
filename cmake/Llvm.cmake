# Finds Clang and LLVM, and defines:
#   llvm_headers    their headers
#   llvm            their static archives, hidden inside whatever links them
#   llvm_shared     their shared libraries, which link faster: for tests and build tools
#   CRULLER_CLANG, CRULLER_LLVM_BINDIR, CRULLER_CLANG_HEADERS

find_program(CRULLER_LLVM_CONFIG NAMES llvm-config-${CRULLER_LLVM_VERSION} llvm-config REQUIRED)

function(llvm_config result)
    execute_process(COMMAND ${CRULLER_LLVM_CONFIG} ${ARGN}
        OUTPUT_VARIABLE output OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    separate_arguments(output UNIX_COMMAND "${output}")
    set(${result} ${output} PARENT_SCOPE)
endfunction()

llvm_config(CRULLER_LLVM_BINDIR --bindir)
llvm_config(llvm_include_dir --includedir)
llvm_config(llvm_library_dir --libdir)
llvm_config(llvm_shared_library --link-shared --libfiles)
llvm_config(llvm_archives --link-static --libfiles
    bitreader bitwriter coverage frontenddriver frontendhlsl frontendopenmp irreader linker lto option passes
    windowsdriver)
list(FILTER llvm_archives EXCLUDE REGEX Polly)

set(CRULLER_CLANG ${CRULLER_LLVM_BINDIR}/clang)
set(CRULLER_CLANG_HEADERS ${llvm_library_dir}/clang/${CRULLER_LLVM_VERSION}/include)

# Not every version has all of these.
set(clang_archives CodeGen Frontend Driver Options Parse Serialization Sema APINotes AnalysisLifetimeSafety
    Analysis Edit ASTMatchers AST Lex Support Basic)
list(TRANSFORM clang_archives REPLACE ".+" "${llvm_library_dir}/libclang\\0.a")
file(GLOB clang_archives ${clang_archives})
file(GLOB clang_shared_library ${llvm_library_dir}/libclang-cpp.so.${CRULLER_LLVM_VERSION}*)

add_library(llvm_headers INTERFACE)
target_include_directories(llvm_headers SYSTEM INTERFACE ${llvm_include_dir})

add_library(llvm INTERFACE)
target_link_libraries(llvm INTERFACE llvm_headers ${clang_archives} ${llvm_archives}
    z zstd m ${CMAKE_DL_LIBS} Threads::Threads)
# Packed relocations and a private libstdc++ each save a tenth of the time that a small program takes.
target_link_options(llvm INTERFACE -B${CRULLER_LLVM_BINDIR} -fuse-ld=lld -static-libstdc++
    LINKER:--exclude-libs,ALL,-z,pack-relative-relocs)

add_library(llvm_shared INTERFACE)
target_link_libraries(llvm_shared INTERFACE llvm_headers ${clang_shared_library} ${llvm_shared_library})
target_link_options(llvm_shared INTERFACE -B${CRULLER_LLVM_BINDIR} -fuse-ld=lld LINKER:--as-needed)
