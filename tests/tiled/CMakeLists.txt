foothold_test(tiled SOURCES read_test.c USES Foothold::tiled)
foothold_test(tiled_errors SOURCES errors_test.c USES Foothold::tiled)

# A locale that writes decimals with a comma, for the test that the reader ignores it.
find_program(LOCALEDEF localedef)
if(LOCALEDEF AND EXISTS /usr/share/i18n/locales/de_DE)
    add_custom_command(OUTPUT comma/LC_NUMERIC COMMAND ${LOCALEDEF} -i de_DE -f ISO-8859-1 ./comma)
    target_sources(test_tiled PRIVATE comma/LC_NUMERIC)
endif()

# info_test(<name> <map> <regular expression for its output and exit status>)
function(info_test name map output)
    add_test(NAME tiled_info_${name}
        COMMAND sh -c [["$0" "$1" 2>&1; echo "exit $?"]] $<TARGET_FILE:tiled-info> ${map}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/maps)
    set_tests_properties(tiled_info_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${output}")
endfunction()

info_test(summary level.tmx [[^{"width_px": 64, "height_px": 48, "layers": .{"name": "flips", "cells": 11}, {"name": "moved", "cells": 1}., "objects": 13}.exit 0]])
info_test(refusal isometric.tmx [[^{"refuse": "isometric"}.isometric.tmx:2: .*exit 2]])
info_test(missing none.tmx "^none.tmx: cannot read the map: .*exit 2")

if(FOOTHOLD_FUZZ)
    # The fuzzer gets its own instrumented copy of the reader, since other programs link the library.
    get_target_property(sources foothold_tiled SOURCES)
    list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/src/tiled/)
    add_executable(fuzz_tiled fuzz.c ${sources})
    target_include_directories(fuzz_tiled PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_compile_options(fuzz_tiled PRIVATE -fsanitize=fuzzer)
    target_link_options(fuzz_tiled PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz_tiled PRIVATE Foothold::game PkgConfig::foothold_tiled_needs m)
endif()
