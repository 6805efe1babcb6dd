target_sources(checker_checks PRIVATE
    escape.c exact.c softlock.c stance.c suspects.c sweep.c trap.c)
