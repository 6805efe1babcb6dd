foothold_test_game(stride SOURCES stride.c)
foothold_test_game(stride_weak SOURCES stride.c DEFINES HANDICAP=3)
foothold_test_game(stride_later SOURCES stride.c DEFINES LATER=1)
foothold_test_game(stride_later_weak SOURCES stride.c DEFINES LATER=1 HANDICAP=3)
foothold_test_game(stride_brittle SOURCES stride.c DEFINES BRITTLE)
foothold_cli_test(study SOURCES study_test.c
    GAMES stride stride_weak stride_brittle stride_later stride_later_weak)
foothold_cli_test(resume SOURCES resume_test.c USES checker_session GAMES stride)
if(TARGET foothold-js)
    target_compile_definitions(test_resume PRIVATE HAS_ENGINE)
endif()

foreach(recipe bisect parallel)
    if(NOT FOOTHOLD_SANITIZE)
        add_test(NAME recipe_${recipe} COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/${recipe}.sh
            ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    endif()
endforeach()
if(NOT FOOTHOLD_SANITIZE)
    add_test(NAME puff_mutants COMMAND foothold mutate ${PROJECT_SOURCE_DIR}/examples/puff --named
        --module $<TARGET_FILE:puff> --out ${CMAKE_CURRENT_BINARY_DIR}/puff_mutants)
endif()
