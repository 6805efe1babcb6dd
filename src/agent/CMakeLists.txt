if(FOOTHOLD_SANITIZE MATCHES "address")
    foothold_layer(agent SOURCES absent.c crash.c stop.c USES checker_snapshot)
    return()
endif()

set(interposers allocator.c chance.c clocks.c untrapped.c)
# These define functions that a fortified or optimizing compiler would take for the C library's.
set_source_files_properties(${interposers} PROPERTIES COMPILE_OPTIONS "-U_FORTIFY_SOURCE;-fno-builtin")
# A fortified longjmp refuses to go to a stack that lies lower.
set_source_files_properties(crash.c PROPERTIES COMPILE_OPTIONS -U_FORTIFY_SOURCE)
foothold_layer(agent
    SOURCES agent.c crash.c libraries.c signals.c stop.c threads.c trap.c window.c ${interposers}
    USES checker_snapshot ${CMAKE_DL_LIBS})

# Only x86-64 has the trap, and so the calls to answer.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    target_sources(checker_agent PRIVATE mappings.c syscalls.c whole.c
        files/descriptors.c files/layer.c files/paths.c files/readiness.c)
    execute_process(COMMAND ${CMAKE_C_COMPILER} -E -dM -include sys/syscall.h -x c /dev/null
        OUTPUT_VARIABLE macros COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "__NR_[a-z0-9_]+ [0-9]+" calls "${macros}")
    # Later calls may reach files in ways that syscalls.c does not know, so they stay unnamed.
    list(FILTER calls EXCLUDE REGEX " (45[1-9]|4[6-9][0-9]|[5-9][0-9][0-9])$")
    list(TRANSFORM calls REPLACE "__NR_(.*) (.*)" "[\\2] = \"\\1\",\n")
    list(JOIN calls "" calls)
    file(CONFIGURE OUTPUT syscall_names.inc CONTENT "${calls}")
    target_include_directories(checker_agent PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endif()

# Another model of thread-local storage would allocate on first use, from inside malloc.
target_compile_options(checker_agent PRIVATE -ftls-model=initial-exec)
# The agent's definitions must be seen from the game's module. Binding a function on its first call
# would need room on the game's stack, and write to memory that snapshots hold.
target_link_options(checker_agent INTERFACE -rdynamic LINKER:-z,now,-u,malloc,-u,pthread_create)
