add_compile_definitions(PYGAME_PACKAGE="/usr/lib/python3/dist-packages/pygame/__init__.py")

foothold_engine_test(pygame engine SOURCES engine_test.c)
foothold_engine_test(pygame example SOURCES example_test.c)
foothold_engine_test(pygame window SOURCES window_test.c)
foothold_use_desktop(pygame_window)
foothold_conformance_test(pygame)
foothold_long_tests(pygame_engine)
