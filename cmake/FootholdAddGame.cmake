# foothold_add_game(<name> SOURCES <file>... [LIBRARIES <library>...] [CONFIG <foothold.ini>]
#                   [CHECK_OPTIONS <argument>...])
#
# Builds the module <name>.so, and adds the test <name>.foothold, which runs `foothold check` on it.
# CONFIG defaults to the foothold.ini in the current source folder, if there is one. Where there is
# no checker, the target is left out of the default build and there is no test.
function(foothold_add_game name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "CONFIG" "SOURCES;LIBRARIES;CHECK_OPTIONS")
    if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES OR "CONFIG" IN_LIST arg_KEYWORDS_MISSING_VALUES)
        message(FATAL_ERROR "Usage: foothold_add_game(<name> SOURCES <file>... "
            "[LIBRARIES <library>...] [CONFIG <foothold.ini>] [CHECK_OPTIONS <argument>...])")
    endif()

    add_library(${name} MODULE ${arg_SOURCES})
    set_target_properties(${name} PROPERTIES
        PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
    target_link_libraries(${name} PRIVATE Foothold::game ${arg_LIBRARIES})
    if(NOT TARGET Foothold::foothold)
        set_target_properties(${name} PROPERTIES EXCLUDE_FROM_ALL ON)
        return()
    endif()

    # Fused multiply-adds would keep a route from replaying on another processor. The rest has the
    # linker list the missing functions that the adapter can reach, and no others.
    target_compile_options(${name} PRIVATE
        "$<$<COMPILE_LANGUAGE:C,CXX>:-ffp-contract=off;-ffunction-sections;-fdata-sections>")
    target_link_options(${name} PRIVATE LINKER:--gc-sections LINKER:--no-undefined)
    target_link_libraries(${name} PRIVATE m)
    add_dependencies(${name} Foothold::foothold)

    if(NOT DEFINED arg_CONFIG AND EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/foothold.ini)
        set(arg_CONFIG foothold.ini)
    endif()
    set(game $<TARGET_FILE:${name}>)
    if(DEFINED arg_CONFIG)
        set(game ${arg_CONFIG} --module ${game})
    endif()
    add_test(NAME ${name}.foothold
        COMMAND Foothold::foothold check ${game}
            --out ${CMAKE_CURRENT_BINARY_DIR}/foothold-out/${name} ${arg_CHECK_OPTIONS}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name}.foothold PROPERTIES LABELS foothold)
endfunction()
