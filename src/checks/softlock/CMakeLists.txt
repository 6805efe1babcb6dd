target_sources(checker_checks PRIVATE escape.c exact.c known_route.c sampled.c samples.c softlock.c trap.c)
