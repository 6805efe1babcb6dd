foothold_test_game(declared SOURCES counter.c DEFINES DECLARED=1)
foothold_test_game(automatic SOURCES counter.c DEFINES DECLARED=0)
foothold_cli_test(conformance SOURCES conformance_test.c USES test_engine checker_session
    GAMES declared automatic)
set_tests_properties(conformance PROPERTIES LABELS automatic)
if(TARGET foothold-js)
    target_compile_definitions(test_conformance PRIVATE HAS_BROWSER)
    # The test hosts the game itself, and the engine is looked for beside the program.
    file(CREATE_LINK ${PROJECT_BINARY_DIR}/foothold-js.so
        ${CMAKE_CURRENT_BINARY_DIR}/foothold-js.so SYMBOLIC)
endif()

foothold_test_game(veteran SOURCES veteran.c)
foothold_cli_test(costs SOURCES costs_test.c GAMES puff veteran)
foothold_test(scroll SOURCES scroll_test.c USES checker_target)
foothold_test(mailbox SOURCES mailbox_test.c USES checker_target)
