add_executable(foothold
    main.c batch.c options.c runner.c
    check.c init.c margins.c merge.c mutate.c play.c replay.c sweep.c)
set_target_properties(foothold PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(foothold PRIVATE checker_init checker_play)

add_subdirectory(../play ${PROJECT_BINARY_DIR}/src/play)

# The program is of no use to an engine's game without these.
get_property(engine_libraries GLOBAL PROPERTY foothold_engine_libraries)
if(engine_libraries)
    add_dependencies(foothold ${engine_libraries})
endif()
