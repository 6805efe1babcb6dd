foothold_test(config SOURCES config_test.c USES checker_project)
foothold_test(input_set SOURCES input_set_test.c USES checker_project)
foothold_test(project SOURCES project_test.c forms.c USES checker_project)
foothold_test(replay_file SOURCES replay_file_test.c forms.c USES checker_project)
