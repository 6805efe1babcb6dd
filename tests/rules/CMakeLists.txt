# For any check's tests: a fault in a game of arcade.h is caught, and its twin passes.
add_library(test_planted_support STATIC planted.c)
target_include_directories(test_planted_support PUBLIC .)
target_link_libraries(test_planted_support PUBLIC test_cli_support checker_project)

foothold_test_game(games SOURCES arcade.c games.c)
foothold_cli_test(rules_faults SOURCES faults_test.c USES test_planted_support GAMES games)
foothold_cli_test(rules_config SOURCES config_test.c USES test_planted_support GAMES games puff)
foothold_cli_test(shortcuts SOURCES shortcuts_test.c USES test_planted_support GAMES games)
