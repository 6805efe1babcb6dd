# What foothold and its window share. The window must not link the agent, which replaces malloc.
foothold_layer(scene
    SOURCES font.c paint.c picture.c raster.c scene.c
    USES checker_base m)
# Filling pixels keeps up with a display only if it is vectorized.
set_source_files_properties(raster.c PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno")

foothold_layer(play
    SOURCES bindings.c blend.c overlay.c play.c runner.c playback.c takes.c
    USES checker_scene checker_report Foothold::runtime)

pkg_check_modules(sdl2 QUIET IMPORTED_TARGET sdl2>=2.0.14)
if(NOT sdl2_FOUND)
    message(STATUS "SDL2 was not found: no window for `foothold play` (see docs/play.md)")
    return()
endif()

foothold_layer(controls SOURCES window/controls.c USES checker_scene PkgConfig::sdl2)
add_executable(foothold-window window/main.c)
set_target_properties(foothold-window PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(foothold-window PRIVATE checker_controls)
add_dependencies(foothold foothold-window)
