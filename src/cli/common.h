/* The flags that several commands share, and the steps that they all take. */
#ifndef CLI_COMMON_H
#define CLI_COMMON_H

#include <stddef.h>

#include "checks/jobs.h"
#include "report/report.h"

typedef struct flag {
    const char *name;  /* with its dashes */
    const char *value; /* as the help shows it; NULL if it takes none */
    const char *help;
    /* Stores `typed`, which lasts as long as the program. The flag's name is put before an error.
     */
    bool (*read)(const char *typed, void *field, error *why);
    size_t offset; /* of the field in the command's options */
} flag;

bool flag_read_switch(const char *typed, void *field, error *why); /* bool */
bool flag_read_string(const char *typed, void *field, error *why); /* const char * */
bool flag_read_list(const char *typed, void *field, error *why);   /* string_list */
bool flag_read_count(const char *typed, void *field, error *why);  /* uint64_t, at least 1 */

typedef struct common_options {
    string_list operands;
    setup_options setup;
    check_set only; /* 0: those that run by default */
    unsigned jobs;
    const char *out;
} common_options;

extern const flag only_flag, level_flag, set_flag, seed_flag, jobs_flag, budget_flag, fresh_flag,
    module_flag, target_flag, out_flag;

void common_options_init(common_options *options);
void common_options_free(common_options *options);

/* Opens the game that the first operand names. Release `*out` with setup_free either way. */
bool common_open_setup(common_options *options, setup *out, error *why);

/* Reads the replay that the first operand names, and opens the game that it was recorded from, with
 * its values and seed under any --set. Release both with their _free functions either way. */
bool common_open_replay(common_options *options, replay *recorded, setup *out, error *why);

/* For job_watcher.waiting, with a context that points to, or begins with, a report. */
void common_show_progress(void *context, const job *oldest, size_t done, size_t count);

/* Returns `status`, unless a signal stopped the run: then it ends the program by that signal, so
 * that a shell loop or `make` stops too. */
int common_finish(int status, int stopped_by);

#endif
