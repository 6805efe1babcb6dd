add_executable(foothold-bench main.c measure.c bodies.c loop.c queue.c puff.c rate.c)
set_target_properties(foothold-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(foothold-bench PRIVATE checker_checks Foothold::runtime)
target_compile_definitions(foothold-bench PRIVATE
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(foothold-bench foothold puff)
