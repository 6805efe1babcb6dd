foothold_layer(session
    SOURCES check_set.c duplicates.c jobs.c journal.c rerun.c session.c stamp.c
    USES checker_checks)
