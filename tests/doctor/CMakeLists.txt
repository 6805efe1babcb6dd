foothold_test_game(patient SOURCES patient.c)
foothold_test_game(patient_automatic SOURCES patient.c DEFINES AUTOMATIC)
foothold_cli_test(doctor SOURCES doctor_test.c USES checker_run GAMES patient patient_automatic)
set_tests_properties(doctor PROPERTIES LABELS automatic)
