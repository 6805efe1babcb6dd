foothold_test_game(yard SOURCES yard.c)
foothold_test_game(yard_up SOURCES yard.c DEFINES Y_UP)
foothold_cli_test(gap SOURCES gap_test.c play.c yard.c USES checker_project GAMES yard yard_up)
foothold_cli_test(route SOURCES route_test.c play.c yard.c USES checker_project GAMES yard)
