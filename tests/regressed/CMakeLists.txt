foothold_test_game(trail SOURCES trail.c)
foothold_cli_test(regressed SOURCES regressed_test.c GAMES trail)
