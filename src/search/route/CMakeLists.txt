target_sources(checker_search PRIVATE
    editor.c elite_table.c hill_climb.c mutation.c repair.c shorten.c shrink.c)
