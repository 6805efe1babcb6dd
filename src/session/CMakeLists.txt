foothold_layer(session
    SOURCES check_set.c jobs.c journal.c rerun.c session.c
    USES checker_checks)
