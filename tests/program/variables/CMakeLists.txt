string(LENGTH "${FOOTHOLD_SANITIZE}" sanitized)
# These need no agent and no SDL, so they also run under AddressSanitizer.
add_library(variables_host SHARED host.c ${PROJECT_SOURCE_DIR}/src/agent/crash.c)
target_link_libraries(variables_host PRIVATE checker_variables ${lua_LIBRARIES})
set_target_properties(variables_host PROPERTIES NO_SONAME ON) # so that games load it by its path
foothold_cli_test(program_variables SOURCES variables_test.c)
add_dependencies(test_program_variables variables_host)
target_compile_definitions(test_program_variables PRIVATE
    HOST="$<TARGET_FILE:variables_host>" LINKER="${CMAKE_C_COMPILER}"
    SANITIZE="$<$<BOOL:${sanitized}>:-fsanitize=${FOOTHOLD_SANITIZE}>")
