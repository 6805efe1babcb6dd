target_sources(checker_target PRIVATE
    contract.c libraries.c module.c symbols.c)
