foothold_test_game(games SOURCES ../rules/arcade.c games.c)
target_include_directories(game_softlock_games PRIVATE ..)
foothold_cli_test(softlock_faults SOURCES faults_test.c USES test_planted_support GAMES games)
foothold_cli_test(softlock_budget SOURCES budget_test.c USES test_planted_support GAMES games)
foothold_cli_test(softlock_agreement SOURCES agreement_test.c ../search/grid.c ../search/plain.c
    USES test_planted_support GAMES game_search_grid)
target_include_directories(test_softlock_agreement PRIVATE ../search)
foothold_test_game(revival SOURCES revival.c USES checker_base)
foothold_cli_test(softlock_respawn SOURCES respawn_test.c USES test_planted_support GAMES revival)
foothold_cli_test(softlock_respawn_agreement
    SOURCES respawn_agreement_test.c revival.c ../search/plain.c
    USES test_planted_support GAMES revival)
target_include_directories(test_softlock_respawn_agreement PRIVATE ../search)
