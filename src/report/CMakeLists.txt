foothold_layer(report
    SOURCES grid.c scores.c shards.c sweep_table.c report.c tally.c terminal.c
    USES checker_study)
