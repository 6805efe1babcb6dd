if(TARGET foothold-js)
    include(../support/Browser.cmake)
    foothold_browser_test(agreement agreement_test.mjs $<TARGET_FILE:foothold>)
endif()
