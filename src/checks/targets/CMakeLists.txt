target_sources(checker_checks PRIVATE
    aim.c collect.c ledger.c scout.c targets.c)
