# QuickJS, which takes the time, is never instrumented.
if(TARGET foothold-js AND NOT FOOTHOLD_SANITIZE)
    foothold_cli_test(phaser SOURCES phaser_test.c USES checker_session)
    set_tests_properties(phaser PROPERTIES LABELS automatic SKIP_RETURN_CODE 77 COST 30)
    # It hosts a game itself too, and the engine is looked for beside the program.
    file(CREATE_LINK ${PROJECT_BINARY_DIR}/foothold-js.so
        ${CMAKE_CURRENT_BINARY_DIR}/foothold-js.so SYMBOLIC)
endif()
