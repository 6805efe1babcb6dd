/* Runs the built `foothold` as a user would, in the scratch folder (see scratch.h).
 *
 *     const cli_run *run = FOOTHOLD("check", TEST_GAME("hop"), "--only", "reach");
 *     assert_status(run, 1);
 *     const json_t *result = assert_result(run, "reach", "wall", "fail", "blocked");
 *     FOOTHOLD("replay", cli_file(run, json_text(result, "replay")));
 *
 * foothold_cli_test() in tests/CMakeLists.txt builds such a test and its games. Runs, and all that
 * is taken from them, live until the program exits. A failed assertion prints the whole run. */
#ifndef SUPPORT_CLI_H
#define SUPPORT_CLI_H

#include <jansson.h>
#include <stdbool.h>
#include <sys/types.h>

#include "support/scratch.h"
#include "support/test.h"

/* The path of a module that foothold_test_game() declared in this test's folder. */
#define TEST_GAME(name) (GAMES_DIR "/" name ".so")

typedef struct cli_run {
    const char *command;   /* as a shell would take it */
    int status;            /* the exit status, or 128 plus the signal that ended it */
    const char *out, *err; /* all that it printed */
    const char *folder;    /* its output folder, absolute: that of --out, or the default */
    json_t *json;          /* the results.json that this run wrote there, or NULL */
    pid_t pid;             /* also its session and process group */
} cli_run;

typedef struct cli_options {
    const char *folder;             /* where it runs; NULL: the scratch folder */
    const char *const *environment; /* NULL-ended NAME=VALUE; NO_COLOR is otherwise unset */
    const char *terminal;           /* a device that takes stdout and stderr instead */
    bool engine;                    /* every module runs behind an engine's costs; see engine.h */
    const char *program;            /* to run in place of foothold */
} cli_options;

/* A NULL-ended list of strings. */
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Runs `foothold` with these arguments, and waits for it. */
#define FOOTHOLD(...) cli_wait(cli_start(WORDS(__VA_ARGS__), (cli_options){0}))

/* The same, with the module in another process and behind an engine's costs. */
#define FOOTHOLD_ENGINE(...) cli_wait(cli_start(WORDS(__VA_ARGS__), (cli_options){.engine = true}))

/* At an engine's declared costs, but in the worker and so at a module's speed. */
#define FOOTHOLD_QUICK_ENGINE(...) cli_wait(cli_start(WORDS(__VA_ARGS__), QUICK_ENGINE))
#define QUICK_ENGINE ((cli_options){.environment = WORDS("FOOTHOLD_TEST_QUICK=1"), .engine = true})

/* The two halves of that, for tests that set options or act while it runs. */
cli_run *cli_start(const char *const *arguments, cli_options options);
const cli_run *cli_wait(cli_run *run);

/* The path of `name` in the run's output folder. */
const char *cli_file(const cli_run *run, const char *name);

/* The first result of `check` on `level`, or NULL. A NULL `level` matches any, or none. */
const json_t *cli_result(const cli_run *run, const char *check, const char *level);

/* A member of an object. These fail the test if it is missing or of another type. */
const char *json_text(const json_t *object, const char *key);
double json_number(const json_t *object, const char *key);

#define assert_status(run, status) check_status((run), (status), __FILE__, __LINE__)

/* Returns the result. A NULL `kind` matches any. */
#define assert_result(run, check, level, outcome, kind)                                            \
    check_result((run), (check), (level), (outcome), (kind), __FILE__, __LINE__)

/* Status 2, with `message` somewhere on stderr. */
#define assert_refused(run, message) check_refused((run), (message), __FILE__, __LINE__)

void check_status(const cli_run *run, int status, const char *file, int line);
const json_t *check_result(const cli_run *run, const char *check, const char *level,
                           const char *outcome, const char *kind, const char *file, int line);
void check_refused(const cli_run *run, const char *message, const char *file, int line);

#endif
