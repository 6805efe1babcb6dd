file(GLOB page CONFIGURE_DEPENDS page/*.js page/*.css page/*.html)
add_custom_command(OUTPUT html_page.c
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=html_page.c -P ${CMAKE_CURRENT_SOURCE_DIR}/page/embed.cmake
    DEPENDS ${page} page/embed.cmake
    VERBATIM)

foothold_layer(report
    SOURCES causes.c folder.c gallery.c github.c html.c junit.c report.c scores.c seeds.c shards.c
        status.c summary.c sweep_answer.c sweep_table.c terminal.c words.c
        ${CMAKE_CURRENT_BINARY_DIR}/html_page.c
    USES checker_study)
add_subdirectory(picture)
