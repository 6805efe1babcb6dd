target_sources(checker_report PRIVATE
    frames.c ground.c picture.c stream.c track.c)
