#include "cli/options.h"

#include <string.h>

#include "report/shards.h"

enum { MOST_JOBS = 1024 };
static const uint64_t most_count = 1000000000000000;

bool flag_read_switch(const char *typed, void *field, struct error *error) {
    (void)typed, (void)error;
    *(bool *)field = true;
    return true;
}

bool flag_read_string(const char *typed, void *field, struct error *error) {
    (void)error;
    *(const char **)field = typed;
    return true;
}

bool flag_read_list(const char *typed, void *field, struct error *error) {
    (void)error;
    string_list_add(field, typed);
    return true;
}

bool flag_read_count(const char *typed, void *field, struct error *error) {
    return number_parse_count(typed, 1, most_count, field, error);
}

static bool read_only(const char *typed, void *field, struct error *error) {
    return check_set_parse(typed, field, error);
}

static bool read_set(const char *typed, void *field, struct error *error) {
    return settings_parse(field, typed, error);
}

static bool read_seed(const char *typed, void *field, struct error *error) {
    session_options *options = field;
    options->has_seed = true;
    return number_parse_count(typed, 0, UINT64_MAX, &options->seed, error);
}

static bool read_seeds(const char *typed, void *field, struct error *error) {
    return seeds_parse(field, typed, error);
}

static bool read_jobs(const char *typed, void *field, struct error *error) {
    uint64_t jobs;
    if (!number_parse_count(typed, 1, MOST_JOBS, &jobs, error)) return false;
    *(unsigned *)field = (unsigned)jobs;
    return true;
}

static bool read_time_limit(const char *typed, void *field, struct error *error) {
    return project_parse_time_limit(typed, field, error);
}

static bool read_shard(const char *typed, void *field, struct error *error) {
    char *first = string_copy(typed), *second = strchr(first, '/');
    if (second) *second++ = '\0';
    uint64_t index = 0, count = 0;
    bool ok = second && number_parse_count(second, 1, MOST_SHARDS, &count, error) &&
              number_parse_count(first, 1, count, &index, error);
    free(first);
    *(shard *)field = (shard){index, count};
    return ok || FAIL(error, "\"%s\" is not I/N with I from 1 to N, as in 2/4", typed);
}

const flag only_flag = {"--only", "CHECK,...", "Run only these checks", read_only, OPTION(only)};
const flag level_flag = {"--level", "LEVEL", "Use only this level; may be repeated", flag_read_list,
                         OPTION(session.levels)};
const flag set_flag = {"--set", "NAME=VALUE",
                       "Change one of the game's parameters; may be repeated", read_set,
                       OPTION(session.changes)};
const flag seed_flag = {"--seed", "N", "Seed the game and the search (default: 1)", read_seed,
                        OPTION(session)};
const flag seeds_flag = {"--seeds", "LIST", "Check each level on each of these seeds: 1..30,77",
                         read_seeds, OPTION(session.seeds)};
const flag jobs_flag = {"--jobs", "N", "Run this many workers at once (default: one a core)",
                        read_jobs, OPTION(jobs)};
const flag budget_flag = {"--budget", "TICKS", "Spend at most this on one check of one level: 50M",
                          flag_read_count, OPTION(session.budget)};
const flag time_limit_flag = {"--time-limit", "SECONDS",
                              "End the run by then; what is not settled is unknown",
                              read_time_limit, OPTION(session.time_limit)};
const flag fresh_flag = {"--fresh", NULL, "Ignore saved routes", flag_read_switch,
                         OPTION(session.fresh)};
const flag module_flag = {"--module", "FILE",
                          "Load this build of the game instead of the project's", flag_read_string,
                          OPTION(session.module)};
const flag target_flag = {"--target", "TARGET", "The game, if the replay cannot find it",
                          flag_read_string, OPTION(session.target)};
const flag out_flag = {"--out", "DIR", "Write results and replays here (default: foothold-out)",
                       flag_read_string, OPTION(out)};
const flag shard_flag = {"--shard", "I/N", "Do only the Ith of N shards, for foothold merge",
                         read_shard, OPTION(shard)};
const flag bot_flag = {"--bot", "NAME", "Use this bot of foothold.ini, or default; may be repeated",
                       flag_read_list, OPTION(session.bots)};
const flag runs_flag = {"--runs", "N", "Play each level this often with each bot", flag_read_count,
                        OPTION(session.runs)};
const flag verbose_flag = {"--verbose", NULL,
                           "Print every line of each result, and what it approximated",
                           flag_read_switch, OPTION(verbose)};

void options_begin_run(command_options *options) {
    if (options->operands.count) options->session.target = options->operands.items[0];
}

bool options_open_session(command_options *options, struct session *out, struct error *error) {
    options_begin_run(options);
    return session_open(&options->session, out, error);
}

/* A parameter that the game has lost, or that can no longer hold the value, is passed over. */
static void apply_recorded_values(const replay *recorded, const settings *changes,
                                  struct session *session) {
    terminal screen = terminal_open();
    for (size_t i = 0; i < recorded->params.count; i++) {
        setting saved = recorded->params.items[i];
        const setting *now = settings_find(&session->settings, saved.name);
        if (settings_find(changes, saved.name) || (now && now->value == saved.value)) continue;
        settings accepted = {0};
        struct error error;
        if (game_info_settings(&session->game, &(settings){&saved, 1, 1}, &accepted, &error)) {
            settings_put(&session->settings, saved.name, saved.value);
        } else {
            terminal_complain(&screen, "leaving out the replay's %s: %s", saved.name,
                              error.message);
        }
        settings_free(&accepted);
    }
}

bool options_open_replay(command_options *options, replay *recorded, struct session *out,
                         struct error *error) {
    const char *path = options->operands.items[0];
    if (!replay_read(path, recorded, error)) return false;
    for (size_t i = 0; i < recorded->params.count; i++)
        string_list_add(&options->session.params, recorded->params.items[i].name);
    session_options wanted = options->session;
    char *found = wanted.target ? NULL : replay_find_target(recorded, path, error);
    if (found) wanted.target = found;
    wanted.has_seed = true;
    wanted.seed = recorded->seed;
    bool ok = wanted.target && session_open_game(&wanted, out, error) &&
              replay_bind(recorded, path, &out->game.buttons, error);
    if (ok) apply_recorded_values(recorded, &wanted.changes, out);
    free(found);
    return ok;
}

check_set options_checks(const command_options *options, const struct session *session) {
    return options->only ? options->only : check_set_default(session);
}
