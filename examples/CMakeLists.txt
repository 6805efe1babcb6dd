# Each example game builds to <build>/<name>.so.
add_subdirectory(tiled-info)
add_subdirectory(puff)
add_subdirectory(billboard)
add_subdirectory(cave)
add_subdirectory(sdl)
