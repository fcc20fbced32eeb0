add_executable(hunt arguments.c main.c plan.c)
target_link_libraries(hunt PRIVATE generator)
set_target_properties(hunt PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

add_test(NAME hunt COMMAND cruller sim -- $<TARGET_FILE:hunt> 1 400)

# Cherryview's shared virtual memory needs low addresses, which AddressSanitizer takes.
add_test(NAME hunt_older COMMAND cruller sim -- $<TARGET_FILE:hunt>
    --chips $<IF:$<BOOL:${CRULLER_SANITIZE}>,hsw,chv$<COMMA>hsw$<COMMA>ivb$<COMMA>byt> 1 160)

cruller_test(found SOURCES found/compiler.c ../kernels/reference.c LIBRARIES test_gpu support ON_CHIPS)
