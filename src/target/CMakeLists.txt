pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw)

foothold_layer(target
    SOURCES game_info.c input_tree.c kinds.c target.c view.c
    USES checker_agent checker_project PkgConfig::libdw)
add_subdirectory(module)
add_subdirectory(browser)
add_subdirectory(remote)
