target_sources(checker_search PRIVATE
    beam.c exhaustive.c explore.c frontier.c grid_search.c islands.c last_gap.c learn.c
    patience.c pursuit.c sampling.c scheduler.c tour.c uniform.c wait.c)
