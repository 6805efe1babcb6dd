foothold_test_game(patient SOURCES patient.c)
foothold_test_game(patient_automatic SOURCES patient.c DEFINES AUTOMATIC)
foothold_test_game(patient_keyless SOURCES patient.c DEFINES KEYLESS)
foothold_cli_test(doctor SOURCES doctor_test.c USES checker_run
                  GAMES patient patient_automatic patient_keyless)
set_tests_properties(doctor PROPERTIES LABELS automatic)
