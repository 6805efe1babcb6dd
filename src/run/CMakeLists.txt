foothold_layer(run
    SOURCES budget.c describe.c ending.c instance.c island.c machine.c pool.c process.c progress.c
        recorder.c scratch.c stopwatch.c worker.c
    USES checker_target)
target_sources(checker_run PRIVATE $<IF:$<BOOL:${libdw_FOUND}>,backtrace.c,without_libdw.c>)
