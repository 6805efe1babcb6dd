foothold_layer(checks
    SOURCES check.c
    USES checker_result)
add_subdirectory(context)
add_subdirectory(doctor)
add_subdirectory(reach)
add_subdirectory(coverage)
add_subdirectory(rules)
add_subdirectory(softlock)
add_subdirectory(displays)
add_subdirectory(bot)
add_subdirectory(targets)
