foothold_layer(report
    SOURCES report.c tally.c terminal.c
    USES checker_checks)
target_compile_definitions(checker_report PUBLIC FOOTHOLD_VERSION="${PROJECT_VERSION}")
