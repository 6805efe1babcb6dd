target_sources(checker_checks PRIVATE
    controls.c coverage.c doors.c pause.c plausible.c transitions.c trials.c)
