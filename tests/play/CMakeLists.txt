foothold_test_game(walk SOURCES walk.c)
foothold_test_game(walk_globals SOURCES walk.c DEFINES GLOBALS=1)
foothold_test_game(walk_unseen SOURCES walk.c DEFINES UNSEEN=1)

foothold_test(play_picture SOURCES picture_test.c USES checker_play)
foothold_cli_test(play_playback SOURCES playback_test.c fixture.c USES checker_play
    GAMES walk walk_globals walk_unseen)

if(NOT TARGET foothold-window)
    message(WARNING "There is no foothold-window: painting, the window and gamepads are not tested")
    return()
endif()
foothold_test(play_paint SOURCES paint_test.c USES checker_window)
foothold_cli_test(play_pad SOURCES pad_test.c fixture.c USES checker_play checker_window GAMES walk)

foothold_cli_test(play_window SOURCES window_test.c USES checker_base GAMES walk puff)
foothold_use_desktop(play_window)
