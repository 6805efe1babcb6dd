find_package(Threads REQUIRED)

foothold_test_game(cliff SOURCES cliff.c USES Threads::Threads DEFINES _GNU_SOURCE)
foothold_cli_test(islands SOURCES islands_test.c USES checker_base GAMES cliff)
foothold_long_tests(islands)

if(NOT FOOTHOLD_SANITIZE MATCHES "address")
    foothold_test_game(automatic SOURCES cliff.c USES Threads::Threads DEFINES _GNU_SOURCE AUTOMATIC)
    add_dependencies(test_islands game_islands_automatic)
    target_compile_definitions(test_islands PRIVATE HAS_AUTOMATIC)
endif()
