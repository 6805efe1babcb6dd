pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
foothold_layer(checks
    SOURCES check.c jobs.c json.c overhang.c rerun.c result.c result_json.c setup.c shrink.c subject.c
        gap_words.c patrol.c reach.c
        displays/diagnose.c displays/display.c displays/displays.c displays/envelope.c
        displays/finding.c displays/probe.c displays/showing.c displays/soak.c displays/stage.c
        displays/trial.c
    USES checker_search PkgConfig::jansson)
add_subdirectory(doctor)
add_subdirectory(rules)
add_subdirectory(softlock)
add_subdirectory(bot)
add_subdirectory(picture)
