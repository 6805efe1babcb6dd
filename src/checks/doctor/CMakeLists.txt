target_sources(checker_checks PRIVATE differential.c doctor.c keys.c trial.c untracked.c)
