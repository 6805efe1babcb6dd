target_sources(checker_search PRIVATE
    beam.c exhaustive.c explore.c frontier.c grid_search.c islands.c learn.c pursuit.c scheduler.c wait.c)
