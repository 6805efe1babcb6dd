target_sources(checker_target PRIVATE
    contract.c module.c symbols.c)
