target_sources(checker_checks PRIVATE
    batch.c counterpart.c diagnosis.c display.c displays.c envelope.c finding.c input_window.c
    judge.c place.c probe.c route.c run.c runner.c screen_sweep.c smear.c soak.c)
