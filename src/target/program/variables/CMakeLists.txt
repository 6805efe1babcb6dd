foothold_layer(variables
    SOURCES breakpoints.c call.c location.c lookup.c modules.c names.c params.c proxy.c settings.c
        stack.c types.c usage.c value.c variables.c
    USES checker_base PkgConfig::libdw m)
target_include_directories(checker_variables SYSTEM PUBLIC ${lua_INCLUDE_DIRS})
# It is loaded at the start, and reads agent_inside all the time.
target_compile_options(checker_variables PRIVATE -ftls-model=initial-exec)
