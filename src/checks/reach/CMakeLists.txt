target_sources(checker_checks PRIVATE
    gap_words.c reach.c)
