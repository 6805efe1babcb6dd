# An ordinary executable. All that Foothold asks of its build is -g.
pkg_check_modules(example_sdl IMPORTED_TARGET sdl2>=2.0.18)
if(example_sdl_FOUND AND TARGET foothold-program)
    add_executable(sdl-game game.c)
    target_compile_options(sdl-game PRIVATE -g -O0)
    target_link_libraries(sdl-game PRIVATE PkgConfig::example_sdl)
    set_target_properties(sdl-game PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
