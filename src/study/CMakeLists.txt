foothold_layer(study
    SOURCES blame.c factor.c margins.c mutate.c sweep.c variant.c
    USES checker_session)
