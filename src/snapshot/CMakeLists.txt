foothold_layer(snapshot
    SOURCES arena.c delta.c image.c pages.c userfault.c versions.c
    USES checker_base)
