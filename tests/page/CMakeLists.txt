foothold_test_game(hike SOURCES hike.c DEFINES UNDRAWN=0 ODD=0)
foothold_test_game(undrawn SOURCES hike.c DEFINES UNDRAWN=1 ODD=0)
foothold_test_game(odd SOURCES hike.c DEFINES UNDRAWN=0 ODD=1)
foothold_test_game(manor SOURCES manor.c)

pkg_check_modules(expat REQUIRED IMPORTED_TARGET expat)
foothold_cli_test(page SOURCES page_test.c USES PkgConfig::expat GAMES hike odd)

include(../support/Browser.cmake)
foothold_browser_test(page_in_browser browser_test.mjs ${PROJECT_BINARY_DIR})
if(TEST page_in_browser)
    foothold_long_tests(page_in_browser)
endif()
