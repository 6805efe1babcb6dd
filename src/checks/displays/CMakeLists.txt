target_sources(checker_checks PRIVATE
    display.c displays.c envelope.c finding.c judge.c probe.c run.c runner.c soak.c)
