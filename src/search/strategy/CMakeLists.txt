target_sources(checker_search PRIVATE
    beam.c exhaustive.c explore.c frontier.c grid_search.c learn.c wait.c)
