target_sources(checker_target PRIVATE
    costs.c loader.c real/real.c real/site.c stale.c)
