# Built against the headers of 0.1.0, which are kept here, and not against today's.
add_library(game_released_stride MODULE ../study/stride.c)
set_target_properties(game_released_stride PROPERTIES PREFIX "" OUTPUT_NAME stride)
target_include_directories(game_released_stride PRIVATE include)
add_library(game_released_edge MODULE edge.c)
set_target_properties(game_released_edge PROPERTIES PREFIX "" OUTPUT_NAME edge)
target_include_directories(game_released_edge PRIVATE include)
foothold_cli_test(released SOURCES released_test.c GAMES stride edge)
