foothold_test_game(leap SOURCES leap.c)
foothold_test_game(orchard SOURCES orchard.c)

foothold_cli_test(bot SOURCES bot_test.c GAMES leap orchard puff)
