foothold_layer(init SOURCES estimate.c match.c plan.c scan.c template.c
    kinds/browser.c browser/bundler.c browser/engines.c browser/scenes.c
    kinds/godot.c godot/buttons.c godot/loader.c godot/outline.c godot/pickups.c godot/roles.c
    kinds/love.c
    kinds/module.c
    kinds/pygame.c
    kinds/program.c program/outline.c program/player.c
    USES checker_report)
foothold_embed(checker_init init_templates init/template.h ../target/*/init/*.in)

# The commands that `init` prints look for the headers here, until the program is installed.
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include
        RESULT ignored SYMBOLIC)
endif()
