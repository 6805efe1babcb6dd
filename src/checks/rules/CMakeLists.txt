target_sources(checker_checks PRIVATE monitor.c rules.c stress.c)
