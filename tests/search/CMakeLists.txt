# For any test that holds a check against the truth: grid's random levels and a plain search.
add_library(test_search_support STATIC plain.c trial.c)
target_include_directories(test_search_support PUBLIC .)
target_link_libraries(test_search_support PUBLIC checker_search)

foothold_test_game(grid SOURCES grid.c USES checker_base)
foothold_test_game(yard SOURCES yard.c)
foothold_test_game(yard_up SOURCES yard.c DEFINES Y_UP=true)
foothold_test_game(yard_buttons SOURCES yard.c DEFINES MANY_BUTTONS)
foothold_test_game(yard_heavy SOURCES yard.c DEFINES SCENERY_WORDS=512)

foothold_test(search_agreement SOURCES agreement_test.c grid.c USES test_search_support)
foothold_test(search_obstacles SOURCES obstacles_test.c USES test_search_support)
foothold_test(search_limits SOURCES limits_test.c USES test_search_support)
add_dependencies(test_search_limits game_search_yard_heavy)
foreach(test IN ITEMS test_search_agreement test_search_limits test_search_obstacles)
    target_compile_definitions(${test} PRIVATE GAMES_DIR="${CMAKE_CURRENT_BINARY_DIR}")
    add_dependencies(${test}
        game_search_grid game_search_yard game_search_yard_up game_search_yard_buttons)
endforeach()

foothold_test_game(perch SOURCES perch.c)
foothold_test_game(stones SOURCES stones.c)
foothold_cli_test(search_leaps SOURCES leaps_test.c GAMES perch stones)
