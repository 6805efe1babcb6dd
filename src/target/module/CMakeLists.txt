target_sources(checker_target PRIVATE module.c symbols.c)
