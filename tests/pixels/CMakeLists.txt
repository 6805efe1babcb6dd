if(TARGET foothold-js)
    foothold_cli_test(pixels SOURCES pixels_test.c)
    set_tests_properties(pixels PROPERTIES LABELS automatic)
endif()
