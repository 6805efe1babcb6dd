pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
foothold_layer(checks
    SOURCES check.c jobs.c json.c rerun.c result.c result_json.c setup.c subject.c
        gap_words.c reach.c
    USES checker_search PkgConfig::jansson)
