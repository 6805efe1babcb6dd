foothold_module(cave ${PROJECT_BINARY_DIR} SOURCES adapter.c)

# The game by itself, which knows nothing of Foothold.
add_executable(cave_game cave.c)
set_target_properties(cave_game PROPERTIES OUTPUT_NAME cave)
