target_sources(checker_report PRIVATE
    film.c ground.c picture.c reel.c)
