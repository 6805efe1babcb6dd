#include "cli/common.h"

#include <string.h>

#include "host/process.h"

enum { MOST_JOBS = 1024, MOST_SHARDS = 100000 };

bool flag_read_switch(const char *typed, void *field, error *why) {
    (void)typed, (void)why;
    *(bool *)field = true;
    return true;
}

bool flag_read_string(const char *typed, void *field, error *why) {
    (void)why;
    *(const char **)field = typed;
    return true;
}

bool flag_read_list(const char *typed, void *field, error *why) {
    (void)why;
    string_list_add(field, typed);
    return true;
}

bool flag_read_count(const char *typed, void *field, error *why) {
    return number_parse_count(typed, 1, 1000000000000000, field, why);
}

static bool read_only(const char *typed, void *field, error *why) {
    return check_set_parse(typed, field, why);
}

static bool read_set(const char *typed, void *field, error *why) {
    return settings_parse(field, typed, why);
}

static bool read_seed(const char *typed, void *field, error *why) {
    setup_options *options = field;
    options->has_seed = true;
    return number_parse_count(typed, 0, UINT64_MAX, &options->seed, why);
}

static bool read_jobs(const char *typed, void *field, error *why) {
    uint64_t jobs;
    if (!number_parse_count(typed, 1, MOST_JOBS, &jobs, why)) return false;
    *(unsigned *)field = (unsigned)jobs;
    return true;
}

static bool read_shard(const char *typed, void *field, error *why) {
    char *first = string_copy(typed), *second = strchr(first, '/');
    if (second) *second++ = '\0';
    uint64_t index = 0, count = 0;
    bool ok = second && number_parse_count(second, 1, MOST_SHARDS, &count, why) &&
              number_parse_count(first, 1, count, &index, why);
    free(first);
    *(shard *)field = (shard){index, count};
    return ok || FAIL(why, "\"%s\" is not I/N with I from 1 to N, as in 2/4", typed);
}

#define AT(member) offsetof(common_options, member)

const flag only_flag = {"--only", "CHECK,...", "Run only these checks", read_only, AT(only)};
const flag level_flag = {"--level", "LEVEL", "Use only this level; may be repeated", flag_read_list,
                         AT(setup.levels)};
const flag set_flag = {"--set", "NAME=VALUE",
                       "Change one of the game's parameters; may be repeated", read_set,
                       AT(setup.changes)};
const flag seed_flag = {"--seed", "N", "Seed the game and the search (default: 1)", read_seed,
                        AT(setup)};
const flag jobs_flag = {"--jobs", "N", "Run this many workers at once (default: one a core)",
                        read_jobs, AT(jobs)};
const flag budget_flag = {"--budget", "TICKS", "Spend at most this on one check of one level: 50M",
                          flag_read_count, AT(setup.budget)};
const flag fresh_flag = {"--fresh", NULL, "Ignore saved routes", flag_read_switch, AT(setup.fresh)};
const flag module_flag = {"--module", "FILE",
                          "Load this build of the game instead of the project's", flag_read_string,
                          AT(setup.module)};
const flag target_flag = {"--target", "TARGET", "The game, if the replay cannot find it",
                          flag_read_string, AT(setup.target)};
const flag out_flag = {"--out", "DIR", "Write results and replays here (default: foothold-out)",
                       flag_read_string, AT(out)};
const flag shard_flag = {"--shard", "I/N", "Do only the Ith of N shares, for foothold merge",
                         read_shard, AT(shard)};
const flag bot_flag = {"--bot", "NAME", "Use this bot of foothold.ini, or default; may be repeated",
                       flag_read_list, AT(setup.bots)};
const flag runs_flag = {"--runs", "N", "Play each level this often with each bot", flag_read_count,
                        AT(setup.runs)};

void common_options_init(common_options *options) {
    *options = (common_options){.jobs = process_cores(), .out = "foothold-out"};
}

void common_options_free(common_options *options) {
    string_list_free(&options->operands);
    setup_options_free(&options->setup);
}

void common_begin(common_options *options) {
    if (options->operands.count) options->setup.target = options->operands.items[0];
    report_withdraw(options->out);
}

bool common_open_setup(common_options *options, setup *out, error *why) {
    common_begin(options);
    return setup_open(&options->setup, out, why);
}

/* A parameter that the game has lost, or that can no longer hold the value, is passed over. */
static void apply_recorded_values(const replay *recorded, const settings *changes, setup *ready) {
    terminal screen = terminal_open();
    for (size_t i = 0; i < recorded->params.count; i++) {
        setting saved = recorded->params.items[i];
        if (settings_find(changes, saved.name)) continue;
        settings accepted = {0};
        error why;
        if (game_info_settings(&ready->game, &(settings){&saved, 1, 1}, &accepted, &why)) {
            settings_put(&ready->settings, saved.name, saved.value);
        } else {
            terminal_complain(&screen, "leaving out the replay's %s: %s", saved.name, why.message);
        }
        settings_free(&accepted);
    }
}

bool common_open_replay(common_options *options, replay *recorded, setup *out, error *why) {
    *out = (setup){0};
    const char *path = options->operands.items[0];
    if (!replay_read(path, recorded, why)) return false;
    setup_options wanted = options->setup;
    char *found = wanted.target ? NULL : replay_find_target(recorded, path, why);
    if (found) wanted.target = found;
    wanted.has_seed = true;
    wanted.seed = recorded->seed;
    bool ok = wanted.target && setup_open_game(&wanted, out, why) &&
              replay_bind(recorded, path, &out->game.buttons, why);
    if (ok) apply_recorded_values(recorded, &wanted.changes, out);
    free(found);
    return ok;
}

check_set common_checks(const common_options *options, const setup *ready) {
    return options->only ? options->only : check_set_default(ready);
}
