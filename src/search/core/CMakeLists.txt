target_sources(checker_search PRIVATE
    action_set.c archive.c best.c counters.c explorer.c flags.c horizon.c modes.c roadmap.c
    rollout.c sampled_counters.c stepper.c store.c style_bandit.c timers.c)
