target_sources(checker_target PRIVATE contract.c local.c)
