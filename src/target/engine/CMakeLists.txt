target_sources(checker_target PRIVATE launch.c request.c scroll.c)

# foothold_engine_library(<name> SOURCES <file>... [USES <library>...])
# foothold-<name>.so, which is preloaded into an engine: the agent, the host and a kind's hooks.
function(foothold_engine_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
    if(NOT TARGET checker_host OR ("checker_gl" IN_LIST arg_USES AND NOT TARGET checker_gl))
        return()
    endif()
    add_library(foothold-${name} MODULE ${arg_SOURCES} $<TARGET_OBJECTS:checker_agent>)
    set_target_properties(foothold-${name} PROPERTIES
        PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_link_libraries(foothold-${name} PRIVATE checker_host ${arg_USES})
    target_link_options(foothold-${name} PRIVATE LINKER:--as-needed,-z,defs,-z,now)
    set_property(GLOBAL APPEND PROPERTY foothold_engine_libraries foothold-${name})
endfunction()

# AddressSanitizer leaves no room for the agent, and only x86-64 has its trap.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT FOOTHOLD_SANITIZE MATCHES "address")
    foothold_layer(host SOURCES host.c picture.c told.c window.c USES checker_target)
    find_path(GL_INCLUDE_DIR GL/glcorearb.h)
    if(GL_INCLUDE_DIR)
        foothold_layer(gl SOURCES gl/calls.c gl/lacked.c gl/shapes.c gl/uniforms.c
            USES checker_target m)
        target_include_directories(checker_gl SYSTEM PUBLIC ${GL_INCLUDE_DIR})
    else()
        message(STATUS "OpenGL's headers were not found: no LÖVE games or programs (see docs/install.md)")
    endif()
endif()
