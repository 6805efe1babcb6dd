foothold_layer(snapshot
    SOURCES arena.c delta.c image.c pages.c
    USES checker_base)
