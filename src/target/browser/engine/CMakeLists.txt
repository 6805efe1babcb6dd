# The JavaScript engine, as a module beside the program. AddressSanitizer could not load it.
if(NOT TARGET QuickJS::QuickJS OR FOOTHOLD_SANITIZE MATCHES "address")
    return()
endif()

foothold_module(foothold-js ${PROJECT_BINARY_DIR}
    SOURCES engine.c game.c natives.c picture.c view.c
    USES QuickJS::QuickJS checker_base)
foothold_embed(foothold-js embedded_files target/browser/engine/embedded.h ../window/*.mjs)
add_dependencies(foothold foothold-js)
