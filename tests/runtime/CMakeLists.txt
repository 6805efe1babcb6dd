foothold_test(body SOURCES body_test.c USES Foothold::runtime)
