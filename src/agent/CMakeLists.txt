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

# The same code, for LD_PRELOAD.
if(NOT FOOTHOLD_SANITIZE MATCHES "address")
    add_library(foothold-agent MODULE preload.c $<TARGET_OBJECTS:checker_agent>)
    set_target_properties(foothold-agent PROPERTIES
        PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_link_libraries(foothold-agent PRIVATE checker_snapshot ${CMAKE_DL_LIBS})
    target_link_options(foothold-agent PRIVATE LINKER:--as-needed,-z,defs,-z,now)
endif()
# Another model of thread-local storage would allocate on first use, from inside malloc.
target_compile_options(checker_agent PRIVATE -ftls-model=initial-exec)
