/* The flags that several commands share, and the steps that they all take. */
#ifndef CLI_COMMON_H
#define CLI_COMMON_H

#include <stddef.h>

#include "report/report.h"
#include "session/jobs.h"

typedef struct flag {
    const char *name;  /* with its dashes */
    const char *value; /* as the help shows it; NULL if it takes none */
    const char *help;
    /* Stores `typed`, which lasts as long as the program. The flag's name is put before an error.
     */
    bool (*read)(const char *typed, void *field, struct error *error);
    size_t offset; /* of the field in the command's options */
} flag;

bool flag_read_switch(const char *typed, void *field, struct error *error); /* bool */
bool flag_read_string(const char *typed, void *field, struct error *error); /* const char * */
bool flag_read_list(const char *typed, void *field, struct error *error);   /* string_list */
bool flag_read_count(const char *typed, void *field,
                     struct error *error); /* uint64_t, at least 1 */

/* Zero when the run is not sharded. */
typedef struct shard {
    size_t index, count;
} shard;

typedef struct common_options {
    string_list operands;
    session_options session;
    check_set only; /* 0: those that run by default */
    shard shard;
    unsigned jobs;
    const char *out;
} common_options;

extern const flag only_flag, level_flag, set_flag, seed_flag, jobs_flag, budget_flag, fresh_flag,
    module_flag, target_flag, out_flag, shard_flag, bot_flag, runs_flag;

void common_options_init(common_options *options);
void common_options_free(common_options *options);

/* Takes the first operand for the target, and withdraws the output folder's old verdicts. */
void common_begin(common_options *options);

/* The same, and opens that game. Release `*out` with session_free either way. */
bool common_open_session(common_options *options, struct session *out, struct error *error);

/* Reads the replay that the first operand names, and opens the game that it was recorded from, with
 * its values and seed under any --set. Release both with their _free functions either way. */
bool common_open_replay(common_options *options, replay *recorded, struct session *out,
                        struct error *error);

/* The checks of --only, or else those that run by default. */
check_set common_checks(const common_options *options, const struct session *session);

#endif
