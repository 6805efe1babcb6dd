target_sources(checker_checks PRIVATE
    borrow.c confirm.c gap_words.c immobile.c reach.c salvage.c)
