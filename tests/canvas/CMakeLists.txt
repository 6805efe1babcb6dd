if(TARGET foothold-js)
    foothold_cli_test(canvas SOURCES canvas_test.c)
    set_tests_properties(canvas PROPERTIES LABELS automatic)
endif()

include(../support/Browser.cmake)
foothold_browser_test(canvas_in_browser browser_test.mjs)
