pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

# foothold_test(<name> SOURCES <file>... [USES <library>...])
# One cmocka program. SOURCE_DIR and BUILD_DIR name this tree and its build.
function(foothold_test name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
    add_executable(test_${name} ${arg_SOURCES})
    target_link_libraries(test_${name} PRIVATE test_support ${arg_USES})
    add_test(NAME ${name} COMMAND test_${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endfunction()

add_subdirectory(support)
add_subdirectory(base)
add_subdirectory(runtime)
add_subdirectory(project)
add_subdirectory(puff)
add_subdirectory(tiled)
