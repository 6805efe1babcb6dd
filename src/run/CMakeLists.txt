foothold_layer(run
    SOURCES backtrace.c budget.c describe.c ending.c instance.c island.c machine.c pool.c process.c
        progress.c recorder.c stopwatch.c worker.c
    USES checker_target)
