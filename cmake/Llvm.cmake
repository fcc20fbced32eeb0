# Finds Clang and LLVM.
