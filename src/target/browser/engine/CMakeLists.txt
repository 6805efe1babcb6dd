# The JavaScript engine, as a module beside the program. AddressSanitizer could not load it.
if(NOT TARGET QuickJS::QuickJS OR NOT acorn_script OR FOOTHOLD_SANITIZE MATCHES "address")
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
    SOURCES engine.c game.c natives.c picture.c view.c ${CMAKE_CURRENT_BINARY_DIR}/bytecode.c
    USES QuickJS::QuickJS checker_base)
add_dependencies(foothold foothold-js)
