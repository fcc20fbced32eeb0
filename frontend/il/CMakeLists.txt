find_program(JQ jq REQUIRED)
find_path(SPIRV_GRAMMARS spirv.core.grammar.json PATH_SUFFIXES spirv/unified1 REQUIRED)

set(grammars ${SPIRV_GRAMMARS}/spirv.core.grammar.json ${SPIRV_GRAMMARS}/extinst.opencl.std.100.grammar.json)
add_custom_command(OUTPUT spirv_grammar.c
    COMMAND ${JQ} --raw-output --slurp --from-file ${CMAKE_CURRENT_SOURCE_DIR}/spirv/grammar.jq ${grammars}
        > spirv_grammar.c
    DEPENDS spirv/grammar.jq ${grammars}
    VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(il STATIC ${sources} spirv_grammar.c)
target_link_libraries(il PUBLIC frontend program)
