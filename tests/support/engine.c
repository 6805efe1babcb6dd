#include "support/engine.h"

#include <stdio.h>

#include "target/module/module.h"
#include "target/remote/remote.h"

/* About those of Godot, LÖVE and pygame. */
static const target_costs engine_costs = {
    .start = 500e6, .tick = 400e3, .save = 1.2e6, .restore = 0.8e6, .draw = 5e6};

static void count_start(const char *level) {
    const char *path = getenv("FOOTHOLD_TEST_STARTS");
    FILE *starts = path ? fopen(path, "a") : NULL;
    if (!starts) return;
    fprintf(starts, "%s\n", level ? level : "(loaded only)");
    fclose(starts);
}

static void serve(const target_options *options, instance_link link) {
    count_start(options->level);
    target_options whole = *options;
    whole.conditions.hold_all = true;
    driver *game = module_kind.open(&whole, link.status);
    game->traits.costs = engine_costs;
    remote_serve(game, options->level != NULL, link.mailbox, link.lifeline);
}

static driver *open_in_worker(const target_options *options, game_status *status) {
    count_start(options->level);
    driver *game = module_kind.open(options, status);
    game->traits.costs = engine_costs;
    game->traits.in_worker = false; /* an engine has no islands */
    return game;
}

static bool wants_quick(const struct project *project) {
    return getenv("FOOTHOLD_TEST_QUICK") && module_kind.claims(project);
}

static bool claims(const struct project *project) {
    return module_kind.claims(project);
}

static bool inspect(const struct project *project, game_info *out, struct error *error) {
    return module_kind.inspect(project, out, error);
}

const target_kind engine_kind = {.claims = claims, .inspect = inspect, .serve = serve};
const target_kind quick_engine_kind = {
    .claims = wants_quick, .inspect = inspect, .open = open_in_worker};
