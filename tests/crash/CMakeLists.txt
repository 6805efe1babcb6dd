enable_language(CXX)
find_package(Threads REQUIRED)

foothold_test_game(pier SOURCES pier.c USES Threads::Threads DEFINES _GNU_SOURCE)
foothold_test_game(declared SOURCES pier.c USES Threads::Threads DEFINES _GNU_SOURCE DECLARED)
foothold_test_game(bare SOURCES pier.c USES Threads::Threads DEFINES _GNU_SOURCE)
foothold_test_game(thrower SOURCES thrower.cpp)
foreach(game pier declared bare thrower)
    target_compile_options(game_crash_${game} PRIVATE
        -g -O1 -UNDEBUG -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2 -fstack-protector-strong)
endforeach()
target_link_options(game_crash_bare PRIVATE -s)

foothold_cli_test(crash SOURCES crash_test.c GAMES pier declared bare thrower)
