foothold_layer(target
    SOURCES game_info.c input_tree.c kinds.c overhang.c target.c
    USES checker_agent checker_project)
add_subdirectory(module)
add_subdirectory(browser)
add_subdirectory(remote)
