pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
foothold_layer(checks
    SOURCES check.c jobs.c setup.c subject.c
        json.c result.c result_json.c
        overhang.c patrol.c rerun.c shrink.c
    USES checker_search PkgConfig::jansson)
foreach(folder reach doctor rules softlock displays bot picture)
    add_subdirectory(${folder})
endforeach()
