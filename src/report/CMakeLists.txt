foothold_layer(report
    SOURCES github.c grid.c junit.c words.c
        scores.c shards.c sweep_table.c report.c tally.c terminal.c
    USES checker_study)
