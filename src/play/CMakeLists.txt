# What foothold and its window share. The window must not link the agent, which replaces malloc.
foothold_layer(scene
    SOURCES bindings.c overlay.c picture.c scene.c
    USES checker_base m)

foothold_layer(play
    SOURCES own_window.c play.c playback.c runner.c saver.c
    USES checker_scene checker_report Foothold::runtime)

pkg_check_modules(window QUIET IMPORTED_TARGET sdl2>=2.0.18 SDL2_ttf>=2.0.18 fontconfig)
if(NOT window_FOUND)
    message(STATUS
        "SDL2, SDL2_ttf or fontconfig was not found: no window for `foothold play` (see docs/play.md)")
    return()
endif()

foothold_layer(window SOURCES window/controls.c window/paint.c USES checker_scene PkgConfig::window)
add_executable(foothold-window window/main.c)
set_target_properties(foothold-window PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(foothold-window PRIVATE checker_window)
add_dependencies(foothold foothold-window)
