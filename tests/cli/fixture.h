/* What the tests of the commands share: projects of the game in hop.c, and ways to look at them. */
#ifndef CLI_FIXTURE_H
#define CLI_FIXTURE_H

#include "base/file.h"
#include "base/text.h"
#include "support/cli.h"

/* Runs `foothold` in a project's folder. */
#define RUN(project, ...)                                                                          \
    cli_wait(cli_start(WORDS(__VA_ARGS__), (cli_options){.folder = (project)}))
#define REACH(project, ...) RUN(project, "check", "--only", "reach", __VA_ARGS__)

/* A new folder with a foothold.ini. `more` is further lines for it, in [check]. */
const char *hop_project(const char *levels, const char *more);

/* The path of the replay that reach left for `level`. */
const char *replay_of(const cli_run *run, const char *level);

/* The files under `folder`, sorted and relative to it, each on a line. */
const char *files_in(const char *folder);

/* Replaces the first `old` in a file. Fails the test if there is none. */
void edit_file(const char *path, const char *old, const char *replacement);

size_t count_of(const char *whole, const char *part);

int run_ci_tests(void);
int run_errors_tests(void);
int run_faults_tests(void);
int run_folder_tests(void);
int run_output_tests(void);
int run_progress_tests(void);
int run_routes_tests(void);

#endif
