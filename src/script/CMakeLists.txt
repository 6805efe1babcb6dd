# The JavaScript engine, as a module beside the program. AddressSanitizer could not load it.
if(NOT TARGET QuickJS::QuickJS OR FOOTHOLD_SANITIZE MATCHES "address")
    return()
endif()

file(GLOB browser CONFIGURE_DEPENDS browser/*.mjs)
add_custom_command(OUTPUT embedded.c
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}/browser -DOUTPUT=embedded.c
        -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
    DEPENDS ${browser} embed.cmake
    VERBATIM)

foothold_module(foothold-js ${PROJECT_BINARY_DIR}
    SOURCES engine.c game.c natives.c picture.c view.c ${CMAKE_CURRENT_BINARY_DIR}/embedded.c
    USES QuickJS::QuickJS checker_base)
add_dependencies(foothold foothold-js)
