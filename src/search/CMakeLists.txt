foothold_layer(search
    SOURCES search.c
    USES checker_run)
add_subdirectory(core)
add_subdirectory(strategy)
add_subdirectory(route)
add_subdirectory(gap)
