# The kinds of target that this tree builds.

# foothold_layer(<name> SOURCES <file>... [USES <library>...])
# One folder of the checker, as the private static library checker_<name>.
function(foothold_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;USES")
    add_library(checker_${name} STATIC ${arg_SOURCES})
    target_include_directories(checker_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
    target_compile_definitions(checker_${name} PUBLIC _GNU_SOURCE)
    target_link_libraries(checker_${name} PUBLIC Foothold::game ${arg_USES})
endfunction()

# foothold_module(<name> <folder> SOURCES <file>... [USES <library>...])
# A game, as <folder>/<name>.so.
function(foothold_module name folder)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;USES")
    add_library(${name} MODULE ${arg_SOURCES})
    set_target_properties(${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${folder})
    target_link_libraries(${name} PRIVATE Foothold::game ${arg_USES} m)
endfunction()

# foothold_embed(<target> <table> <header> <pattern>)
# Compiles the files that match into the target, as the array of embedded_file that <header> declares.
function(foothold_embed target table header pattern)
    file(GLOB files CONFIGURE_DEPENDS ${pattern})
    set(script ${PROJECT_SOURCE_DIR}/cmake/WriteEmbedded.cmake)
    add_custom_command(OUTPUT ${table}.c
        COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DTABLE=${table} -DHEADER=${header}
            -DOUTPUT=${table}.c -P ${script}
        DEPENDS ${files} ${script}
        VERBATIM)
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${table}.c)
endfunction()
