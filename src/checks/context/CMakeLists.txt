target_sources(checker_checks PRIVATE shrink.c work.c)
