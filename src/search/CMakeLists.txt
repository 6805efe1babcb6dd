foothold_layer(search
    SOURCES atlas.c attack.c attempt.c draft.c exhaust.c explore.c facts.c flight.c jump.c ladder.c learn.c ledge.c
        mutation.c
        refine.c repair.c rollout.c shorten.c survey.c wait.c walker.c
    USES checker_host)
