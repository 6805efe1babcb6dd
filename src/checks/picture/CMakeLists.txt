target_sources(checker_checks PRIVATE film.c ground.c picture.c reel.c)
