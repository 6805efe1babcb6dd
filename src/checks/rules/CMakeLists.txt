target_sources(checker_checks PRIVATE
    breach.c finish.c hunt.c rules.c watch.c)
