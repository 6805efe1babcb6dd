foothold_test_game(games SOURCES ../rules/arcade.c games.c)
target_include_directories(game_hidden_games PRIVATE ..)
foothold_test_game(heap SOURCES heap.c)
foothold_cli_test(hidden_counters SOURCES counters_test.c USES test_planted_support
    GAMES games heap)
foothold_cli_test(hidden_softlock SOURCES softlock_test.c USES test_planted_support GAMES games)
foothold_test_game(errands SOURCES errands.c)
foothold_cli_test(hidden_errands SOURCES errands_test.c USES test_planted_support GAMES errands)
foothold_long_tests(hidden_errands)
