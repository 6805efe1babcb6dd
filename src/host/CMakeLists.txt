if(FOOTHOLD_SANITIZE MATCHES "address")
    set(sandbox absent.c)
else()
    set(sandbox allocator.c arena.c chance.c clocks.c escapes.c sandbox.c)
endif()
list(TRANSFORM sandbox PREPEND sandbox/)
# These define functions that a fortified or optimizing compiler would take for the C library's.
set_source_files_properties(${sandbox} PROPERTIES COMPILE_OPTIONS "-U_FORTIFY_SOURCE;-fno-builtin")

foothold_layer(host
    SOURCES game_info.c host.c module.c recorder.c script.c
        delta.c image.c libraries.c pages.c trail.c
        lane.c pool.c process.c stop.c worker.c
        ${sandbox}
    USES checker_project ${CMAKE_DL_LIBS})
# The sandbox's definitions must be seen from the game's module.
target_link_options(checker_host INTERFACE -rdynamic)
