if(TARGET foothold-js)
    foothold_cli_test(canvas SOURCES canvas_test.c)
    set_tests_properties(canvas PROPERTIES LABELS automatic)
    if(FOOTHOLD_SANITIZE)
        # The other checks spend their time in QuickJS, which is not instrumented.
        target_compile_definitions(test_canvas PRIVATE ONLY_REACH)
    endif()
endif()

include(../support/Browser.cmake)
foothold_browser_test(canvas_in_browser browser_test.mjs)
