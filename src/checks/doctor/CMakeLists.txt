target_sources(checker_checks PRIVATE
    doctor.c keys.c leak.c sight.c tour.c trial.c)
