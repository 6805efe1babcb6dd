# These games have automatic snapshots.
if(NOT FOOTHOLD_SANITIZE MATCHES "address")
    foothold_test_game(manor SOURCES manor.c)
    foothold_test_game(rink SOURCES rink.c)
    foothold_cli_test(hunt SOURCES hunt_test.c GAMES manor rink)
    set_tests_properties(hunt PROPERTIES LABELS automatic)
endif()
