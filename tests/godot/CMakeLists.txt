add_library(test_godot_support STATIC support.c)
target_compile_definitions(test_godot_support PUBLIC GODOT_BUILD_DIR="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(test_godot_support PUBLIC test_cli_support checker_target)

# foothold_godot_test(<name> SOURCES <file>... [USES <library>...])
# The test godot_<name>, which runs the real Godot through support.h.
function(foothold_godot_test name)
    foothold_engine_test(godot ${name} ${ARGN})
    target_link_libraries(test_godot_${name} PRIVATE test_godot_support)
endfunction()

# With a script in Godot's place, so it runs in every build.
foothold_test(import SOURCES import_test.c USES checker_target)

foothold_godot_test(adapter SOURCES adapter_test.c)
foothold_godot_test(window SOURCES window_test.c)
foothold_use_desktop(godot_window)
foothold_godot_test(import SOURCES import_real_test.c)
foothold_godot_test(picture SOURCES picture_test.c)
foothold_godot_test(host SOURCES host_test.c)
foothold_godot_test(restore SOURCES restore_test.c USES checker_session)
foothold_godot_test(example SOURCES example_test.c)
foothold_conformance_test(godot) # its link to the library serves godot_restore too
target_link_libraries(test_godot_conformance PRIVATE test_godot_support)
foothold_godot_test(params SOURCES params_test.c)
foothold_godot_test(faults SOURCES faults_test.c)
foothold_long_tests(godot_faults godot_import godot_params godot_restore godot_window)
