foothold_cli_test(script SOURCES script_test.c USES checker_session)
set_tests_properties(script PROPERTIES LABELS automatic)
if(TARGET foothold-js)
    foothold_cli_test(skip SOURCES skip_test.c USES checker_base)
    set_tests_properties(skip PROPERTIES LABELS automatic)
    target_compile_definitions(test_script PRIVATE HAS_ENGINE)
    foothold_cli_test(script_project SOURCES project_test.c USES checker_session)
    set_tests_properties(script_project PROPERTIES LABELS automatic)
    # Some tests host a game themselves, and the engine is looked for beside the program.
    file(CREATE_LINK ${PROJECT_BINARY_DIR}/foothold-js.so
        ${CMAKE_CURRENT_BINARY_DIR}/foothold-js.so SYMBOLIC)
endif()
