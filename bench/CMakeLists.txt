foothold_module(track ${CMAKE_CURRENT_BINARY_DIR} SOURCES track.c)

add_executable(foothold-bench main.c measure.c
    baseline.c bodies.c commands.c exhaust.c loop.c queue.c rate.c scale.c seeds.c
    ticks.c workers.c)
set_target_properties(foothold-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(foothold-bench PRIVATE checker_session Foothold::runtime)
# baseline.c counts every save and restore.
target_link_options(foothold-bench PRIVATE LINKER:--wrap=target_save,--wrap=target_restore)
target_compile_definitions(foothold-bench PRIVATE
    SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}"
    HAS_SCRIPTS=$<TARGET_EXISTS:foothold-js>)
add_dependencies(foothold-bench foothold foothold-engine puff cave track)

foreach(count 500 5000)
    foothold_module(track_${count} ${CMAKE_CURRENT_BINARY_DIR} SOURCES track.c)
    target_compile_definitions(track_${count} PRIVATE LEVELS=${count})
    add_dependencies(foothold-bench track_${count})
endforeach()
