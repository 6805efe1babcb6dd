find_package(Threads REQUIRED)

foothold_test(cgroup SOURCES cgroup_test.c USES checker_run)

foothold_test_game(stroll SOURCES stroll.c USES Threads::Threads DEFINES _GNU_SOURCE DECLARED=1)
foothold_cli_test(hangs SOURCES hangs_test.c USES checker_run Threads::Threads GAMES stroll)

# AddressSanitizer reserves terabytes, and has the heap.
if(NOT FOOTHOLD_SANITIZE MATCHES "address")
    foothold_test_game(automatic SOURCES stroll.c USES Threads::Threads DEFINES _GNU_SOURCE DECLARED=0)
    foothold_cli_test(limits SOURCES limits_test.c USES checker_base GAMES stroll automatic)
    set_tests_properties(limits PROPERTIES LABELS automatic)
endif()
