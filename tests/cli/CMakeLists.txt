foothold_test_game(hop SOURCES hop.c DEFINES _GNU_SOURCE)
foothold_test_game(stranger SOURCES hop.c DEFINES _GNU_SOURCE foothold_game=another_name)
foothold_test_game(rogue SOURCES rogue.c)

foothold_cli_test(cli
    SOURCES main.c fixture.c ci_test.c errors_test.c faults_test.c folder_test.c output_test.c
        progress_test.c routes_test.c
    USES checker_init
    GAMES hop rogue stranger puff)
foothold_test_game(stride SOURCES ../study/stride.c)
foothold_cli_test(transcripts SOURCES transcripts_test.c USES checker_base GAMES stride)
