foothold_test_game(orchard SOURCES orchard.c)
foothold_cli_test(collecting SOURCES collecting_test.c GAMES orchard)
foothold_test_game(vault SOURCES vault.c)
foothold_cli_test(fetching SOURCES fetching_test.c GAMES vault)
