pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
foothold_layer(result
    SOURCES json.c result.c result_json.c
    USES checker_search PkgConfig::jansson)
