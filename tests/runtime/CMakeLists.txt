foothold_test(body SOURCES body_test.c USES Foothold::runtime)
foothold_test(loop SOURCES loop_test.c USES Foothold::runtime)
