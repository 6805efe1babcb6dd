foothold_test_game(ledge SOURCES ledge.c)
foothold_test_game(startless SOURCES ledge.c DEFINES STARTLESS=1)
target_compile_options(game_accidents_ledge PRIVATE -g)

foothold_cli_test(accidents SOURCES accidents_test.c GAMES ledge startless)
