foothold_test_game(toy SOURCES toy.c toy_loops.c USES Foothold::runtime)
foothold_test_game(frameless SOURCES toy.c toy_loops.c USES Foothold::runtime DEFINES FRAMELESS)

foothold_cli_test(displays SOURCES displays_test.c GAMES toy frameless billboard puff)

foothold_test_game(trail SOURCES trail.c USES Foothold::runtime)
foothold_cli_test(displays_route SOURCES route_test.c USES checker_agent GAMES trail)

foothold_test_game(timers SOURCES timers.c)
foothold_cli_test(displays_timers SOURCES timers_test.c GAMES timers)
