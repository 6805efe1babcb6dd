target_sources(checker_search PRIVATE
    attempt.c jump.c ledge.c)
