target_sources(checker_checks PRIVATE
    deaths.c escape.c exact.c known_route.c sampled.c samples.c softlock.c trap.c trap_verdict.c)
