foothold_cli_test(init SOURCES init_test.c)
foothold_cli_test(init_godot SOURCES init_godot_test.c)
foothold_test(typed SOURCES typed_test.c USES checker_project)

# The fuzzers' seeds, and their targets as plain tests, so that neither goes stale.
set(seeds ${CMAKE_CURRENT_BINARY_DIR}/seeds)
file(COPY every-section.ini ../../examples/canvas/foothold.ini DESTINATION ${seeds}/project)
file(COPY ../project/version-1.replay ../../examples/puff/routes/ DESTINATION ${seeds}/replay
    PATTERN *.targets EXCLUDE)

# A seed is a map and the files that it opens, in order, with form feeds between.
function(map_seed map)
    string(ASCII 12 feed)
    file(WRITE ${seeds}/tiled/${map} "")
    foreach(name ${ARGV})
        file(READ ../tiled/maps/${name} content)
        file(APPEND ${seeds}/tiled/${map} "${content}${feed}")
    endforeach()
endfunction()

map_seed(level.tmx parts/ground.tsj parts/trap.tj)
map_seed(level.tmj parts/ground.tsx parts/trap.tx)
map_seed(encodings.tmx)
map_seed(encodings.tmj)
map_seed(old.json)

function(seeds_test reader source library)
    foothold_test(seeds_${reader} SOURCES seeds_test.c ${source} USES ${library})
    target_compile_definitions(test_seeds_${reader} PRIVATE SEEDS="${seeds}/${reader}/*")
endfunction()

seeds_test(project ../project/fuzz_project.c checker_project)
seeds_test(replay ../project/fuzz_replay.c checker_project)
seeds_test(tiled ../tiled/fuzz.c Foothold::tiled)

# These compile and install as a user would, which sanitizers add nothing to.
if(NOT FOOTHOLD_SANITIZE)
    foreach(script starters archive debian fetch least portable quickjs)
        add_test(NAME ship_${script} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${script}.sh
            ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
        set_tests_properties(ship_${script} PROPERTIES TIMEOUT 400 SKIP_RETURN_CODE 77)
    endforeach()
    foothold_long_tests(ship_archive ship_fetch ship_starters)
endif()
