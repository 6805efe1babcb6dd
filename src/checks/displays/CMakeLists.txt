target_sources(checker_checks PRIVATE
    diagnose.c display.c displays.c envelope.c finding.c probe.c showing.c soak.c stage.c
    trial.c)
