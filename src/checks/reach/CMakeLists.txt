target_sources(checker_checks PRIVATE
    borrow.c confirm.c gap_words.c reach.c salvage.c)
