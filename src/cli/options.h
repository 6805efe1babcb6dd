/* What the command line chose, the flags that several commands share, and opening the game that
 * those name. */
#pragma once

#include <stddef.h>

#include "init/plan.h"
#include "report/report.h"
#include "session/jobs.h"
#include "study/sweep.h"

typedef struct flag {
    const char *name;  /* with its dashes */
    const char *value; /* as the help shows it; NULL if it takes none */
    const char *help;
    /* Stores `typed`, which is never freed. The caller puts the flag's name before an error. */
    bool (*read)(const char *typed, void *field, struct error *error);
    size_t offset; /* OPTION(field) */
} flag;

#define OPTION(field) offsetof(command_options, field)

bool flag_read_switch(const char *typed, void *field, struct error *error); /* bool */
bool flag_read_string(const char *typed, void *field, struct error *error); /* const char * */
bool flag_read_list(const char *typed, void *field, struct error *error);   /* string_list */
bool flag_read_count(const char *typed, void *field, struct error *error);  /* uint64_t, from 1 */

/* Zero when the run is not sharded. */
typedef struct shard {
    size_t index, count;
} shard;

typedef struct command_options {
    string_list operands;
    session_options session;
    check_set only; /* 0: those that run by default */
    shard shard;
    unsigned jobs;
    double began; /* the program, by clock_seconds */
    bool verbose;
    const char *out;
    output_folder *folder; /* `out`, claimed; NULL for a command without --out */

    bool save;              /* check, play */
    factors varied;         /* sweep */
    bool named_only;        /* mutate */
    const char *record;     /* play */
    bool shapes;            /* play */
    init_language language; /* init */
    bool estimate;          /* init */
} command_options;

extern const flag only_flag, level_flag, set_flag, seed_flag, seeds_flag, jobs_flag, budget_flag,
    time_limit_flag, fresh_flag, module_flag, target_flag, out_flag, shard_flag, bot_flag,
    runs_flag, verbose_flag;

/* Takes the first operand for the target. */
void options_begin_run(command_options *options);

/* The same, and opens that game. */
bool options_open_session(command_options *options, struct session *out, struct error *error);

/* Reads the replay that the first operand names, and opens the game that it was recorded from, with
 * its values and seed under any --set. Release `*recorded` with replay_free either way. */
bool options_open_replay(command_options *options, replay *recorded, struct session *out,
                         struct error *error);

/* The checks of --only, or else those that run by default. */
check_set options_checks(const command_options *options, const struct session *session);
