foothold_layer(init SOURCES estimate.c plan.c scan.c USES checker_report)
foothold_embed(checker_init init_templates init/templates.h templates/*.in)

# The commands that `init` prints look for the headers here, until the program is installed.
if(NOT PROJECT_BINARY_DIR STREQUAL PROJECT_SOURCE_DIR)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include
        RESULT ignored SYMBOLIC)
endif()
