foothold_module(billboard ${PROJECT_BINARY_DIR}
    SOURCES billboard.c draw.c loops.c
    USES Foothold::runtime)
