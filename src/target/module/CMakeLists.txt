target_sources(checker_target PRIVATE
    contract.c module.c sources.c symbols.c)
