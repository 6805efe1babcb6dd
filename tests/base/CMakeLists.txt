foothold_test(base SOURCES base_test.c)
