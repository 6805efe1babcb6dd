target_sources(checker_checks PRIVATE escape.c exact.c sampled.c samples.c softlock.c trap.c)
