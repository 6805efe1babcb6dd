foothold_layer(study
    SOURCES blame.c margins.c mutate.c sweep.c variant.c
    USES checker_session)
