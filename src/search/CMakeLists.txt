foothold_layer(search
    SOURCES
        atlas.c facts.c flight.c mutation.c repertoire.c rollout.c survey.c timers.c walker.c
        attack.c exhaust.c explore.c learn.c refine.c visited.c wait.c
        ladder.c race.c records.c repair.c result.c search.c team.c tidings.c
        attempt.c jump.c ledge.c
        draft.c shorten.c
    USES checker_host)
