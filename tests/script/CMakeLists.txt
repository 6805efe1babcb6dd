foothold_cli_test(script SOURCES script_test.c USES checker_session)
set_tests_properties(script PROPERTIES LABELS automatic)
if(TARGET foothold-js)
    target_compile_definitions(test_script PRIVATE HAS_ENGINE)
    # Some tests host a game themselves, and the engine is looked for beside the program.
    file(CREATE_LINK ${PROJECT_BINARY_DIR}/foothold-js.so
        ${CMAKE_CURRENT_BINARY_DIR}/foothold-js.so SYMBOLIC)
endif()
