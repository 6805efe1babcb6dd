foothold_module(puff ${PROJECT_BINARY_DIR}
    SOURCES draw.c level.c puff.c
    USES Foothold::runtime Foothold::tiled)
