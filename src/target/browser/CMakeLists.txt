target_sources(checker_target PRIVATE
    loader.c)
