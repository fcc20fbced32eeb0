# The example is built against an installation, by its own Makefile. This gives it compile commands for the linter.
add_library(network_example OBJECT EXCLUDE_FROM_ALL network/expression.c network/generate.c network/network.c)
target_link_libraries(network_example PRIVATE llvm_headers)

install(DIRECTORY network DESTINATION share/doc/cruller/examples)
