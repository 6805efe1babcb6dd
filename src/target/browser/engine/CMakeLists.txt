# The JavaScript engine, as a module beside the program. AddressSanitizer could not load it.
if(NOT TARGET QuickJS::QuickJS OR NOT acorn_script OR FOOTHOLD_SANITIZE MATCHES "address")
    return()
endif()

find_path(STB_INCLUDE_DIR stb/stb_image.h)
if(NOT STB_INCLUDE_DIR)
    message(WARNING "stb (libstb-dev) was not found, so the build will not run JavaScript games")
    return()
endif()

add_executable(foothold-precompile precompile.c)
target_link_libraries(foothold-precompile PRIVATE QuickJS::QuickJS checker_base m)
file(GLOB scripts CONFIGURE_DEPENDS ../window/*.mjs)
add_custom_command(OUTPUT bytecode.c
    COMMAND foothold-precompile bytecode.c ${scripts} ${acorn_script}
    DEPENDS foothold-precompile ${scripts} ${acorn_script}
    VERBATIM)

foothold_module(foothold-js ${PROJECT_BINARY_DIR}
    SOURCES bundle.c engine.c game.c images.c natives.c picture.c raster.c stack.c trees.c view.c
        drawing_names.c skip.c
        ${CMAKE_CURRENT_BINARY_DIR}/bytecode.c
    USES QuickJS::QuickJS checker_base)
target_include_directories(foothold-js SYSTEM PRIVATE ${STB_INCLUDE_DIR})
add_dependencies(foothold foothold-js)
