foothold_test_game(walk SOURCES walk.c)
foothold_test_game(walk_globals SOURCES walk.c DEFINES GLOBALS=1)
foothold_test_game(walk_unseen SOURCES walk.c DEFINES UNSEEN=1)

foothold_test(play_paint SOURCES paint_test.c USES checker_play)
foothold_cli_test(play_session SOURCES session_test.c sitting.c USES checker_play
    GAMES walk walk_globals walk_unseen)

if(NOT TARGET foothold-window)
    message(WARNING "SDL2 was not found: the window and gamepads are not tested")
    return()
endif()
foothold_cli_test(play_pad SOURCES pad_test.c sitting.c USES checker_play checker_controls GAMES walk)

find_program(XVFB Xvfb)
find_program(XDOTOOL xdotool)
if(NOT XVFB OR NOT XDOTOOL)
    message(WARNING "Xvfb or xdotool was not found: the window is not tested")
    add_test(NAME play_window COMMAND sh -c "echo needs Xvfb and xdotool; exit 77")
    set_tests_properties(play_window PROPERTIES SKIP_RETURN_CODE 77)
    return()
endif()
foothold_cli_test(play_window SOURCES window_test.c USES checker_base GAMES walk puff)
target_compile_definitions(test_play_window PRIVATE XVFB="${XVFB}" XDOTOOL="${XDOTOOL}")
