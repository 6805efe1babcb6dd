if(FOOTHOLD_SANITIZE MATCHES "address")
    set(interposers absent.c)
else()
    set(interposers agent.c allocator.c chance.c clocks.c escapes.c)
endif()
# These define functions that a fortified or optimizing compiler would take for the C library's.
set_source_files_properties(${interposers} PROPERTIES COMPILE_OPTIONS "-U_FORTIFY_SOURCE;-fno-builtin")

foothold_layer(agent SOURCES stop.c ${interposers} USES checker_snapshot ${CMAKE_DL_LIBS})
# The agent's definitions must be seen from the game's module.
target_link_options(checker_agent INTERFACE -rdynamic)
