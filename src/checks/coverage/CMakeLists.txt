target_sources(checker_checks PRIVATE coverage.c plausible.c)
