add_library(test_support STATIC scratch.c)
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
# SANITIZED is 1 or 0, so that a test can do fewer rounds where each costs more.
string(REPLACE "," "+" sanitizers "${FOOTHOLD_SANITIZE}") # a comma would split the expression
target_compile_definitions(test_support PUBLIC
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}"
    SANITIZED=$<BOOL:${sanitizers}>)
target_link_libraries(test_support PUBLIC checker_base PkgConfig::cmocka)

pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
add_library(test_cli_support STATIC cli.c real_engine.c)
target_compile_definitions(test_cli_support PUBLIC FOOTHOLD_PROGRAM="${PROJECT_BINARY_DIR}/foothold")
target_link_libraries(test_cli_support PUBLIC test_support PkgConfig::jansson)

# The same program, with every module behind an engine's costs. See engine.h.
add_library(test_engine STATIC engine.c)
target_include_directories(test_engine PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(test_engine PUBLIC checker_target)
add_executable(foothold-engine engine_kinds.c $<TARGET_OBJECTS:foothold>)
target_link_libraries(foothold-engine PRIVATE test_engine $<TARGET_PROPERTY:foothold,LINK_LIBRARIES>)
add_dependencies(foothold-engine foothold)
target_compile_definitions(test_cli_support PUBLIC
    FOOTHOLD_ENGINE_PROGRAM="${CMAKE_CURRENT_BINARY_DIR}/foothold-engine")
add_dependencies(test_cli_support foothold-engine)
