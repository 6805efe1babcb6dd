target_sources(checker_search PRIVATE
    attempt.c bearing.c ledge.c)
