target_sources(checker_search PRIVATE
    attempt.c ledge.c)
