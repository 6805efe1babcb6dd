target_sources(checker_checks PRIVATE
    finish.c monitor.c rules.c stress.c violation.c)
