foothold_layer(project
    SOURCES bots.c config.c input_set.c levels.c mutants.c project.c replay.c
        replay_parse.c replay_paths.c rules.c seeds.c setting.c source.c
    USES checker_base)
