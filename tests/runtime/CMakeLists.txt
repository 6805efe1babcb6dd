foothold_test(body SOURCES body_test.c USES Foothold::runtime)
foothold_test(loop SOURCES loop_test.c USES Foothold::runtime)
foothold_test(anim SOURCES anim_test.c USES Foothold::runtime)

add_executable(pinned pinned.c)
target_link_libraries(pinned PRIVATE Foothold::runtime)
add_test(NAME same_on_every_display COMMAND pinned)
if(NOT FOOTHOLD_SANITIZE)
    foreach(compiler gcc clang)
        foreach(level O0 O2)
            add_test(NAME pinned_${compiler}_${level} COMMAND ${CMAKE_COMMAND}
                -DROOT=${PROJECT_SOURCE_DIR} -DCOMPILER=${compiler} -DLEVEL=-${level}
                -DPROGRAM=${CMAKE_CURRENT_BINARY_DIR}/pinned_${compiler}_${level}
                -P ${CMAKE_CURRENT_SOURCE_DIR}/pinned.cmake)
        endforeach()
    endforeach()
endif()
