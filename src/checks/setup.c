#include "checks/setup.h"

#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "base/suggest.h"

/* Ticks. A costlier kind of game gets fewer, so that a level which never settles takes minutes. */
static const uint64_t default_budgets[] = {
    [GAME_DECLARED] = 200000000, [GAME_AUTOMATIC] = 60000000, [GAME_SCRIPT] = 10000000};

static void apply_options(const setup_options *options, project *opened) {
    if (options->has_seed) opened->seed = options->seed;
    if (options->budget) opened->budget = options->budget;
    if (!options->module) return;
    free(opened->module);
    free(opened->module_from);
    opened->module = path_absolute(options->module);
    opened->module_from = NULL;
}

static bool choose_bots(const setup_options *options, setup *ready, error *why) {
    ready->runs = options->runs;
    for (size_t i = 0; i < options->bots.count; i++) {
        const char *name = options->bots.items[i];
        if (!bots_find(&ready->project.bots, name, why)) return false;
        if (string_list_find(&ready->bots, name) < 0) string_list_add(&ready->bots, name);
    }
    return bots_check_buttons(&ready->project.bots, &ready->game.buttons, why);
}

bool setup_open_game(const setup_options *options, setup *out, error *why) {
    *out = (setup){0};
    if (!project_open(options->target ? options->target : ".", &out->project, why)) return false;
    apply_options(options, &out->project);
    out->shorten = options->shorten;
    return game_info_read(&out->project, &out->game, why) &&
           game_info_settings(&out->game, &options->changes, &out->settings, why) &&
           input_set_make(&out->project, &out->game.buttons, &out->inputs, why) &&
           choose_bots(options, out, why);
}

/* A level may also be typed as the path of its file, which is what a shell completes. */
static int find_level(const project *opened, const string_list *all, const char *typed) {
    int found = string_list_find(all, typed);
    if (found >= 0) return found;
    char *absolute = path_absolute(typed), *relative = path_relative(opened->folder, absolute);
    found = string_list_find(all, relative);
    free(relative);
    free(absolute);
    return found;
}

static bool choose_levels(const string_list *wanted, setup *ready, error *why) {
    const project *opened = &ready->project;
    const string_list *all = opened->levels.count ? &opened->levels : &ready->game.levels;
    if (!all->count)
        return FAIL(why,
                    "%s: there are no levels to check; list them in fh_game.levels, or as "
                    "\"levels = ...\" under [game] in " PROJECT_FILE,
                    opened->target);
    if (!rulebook_verify(&opened->rules, &ready->game.buttons, all, why)) return false;
    bool *chosen = memory_new(all->count, sizeof *chosen), ok = true;
    for (size_t i = 0; ok && i < wanted->count; i++) {
        int found = find_level(opened, all, wanted->items[i]);
        if (found >= 0) chosen[found] = true;
        ok = found >= 0 || suggest_unknown(why, "level", wanted->items[i],
                                           (const char *const *)all->items, all->count);
    }
    for (size_t i = 0; ok && i < all->count; i++)
        if (chosen[i] || !wanted->count)
            LIST_PUSH(&ready->levels, (level_entry){.name = string_copy(all->items[i])});
    free(chosen);
    return ok;
}

static void forget_route(level_entry *entry) {
    if (entry->saved) replay_free(entry->saved);
    free(entry->saved);
    entry->saved = NULL;
}

/* A damaged file is an error. One that the game has outgrown is merely of no use. */
static bool read_route(const setup *ready, level_entry *entry, error *why) {
    char *path = replay_route_path(&ready->project, entry->name);
    bool ok = true;
    if (file_exists(path)) {
        entry->saved = memory_new(1, sizeof *entry->saved);
        ok = replay_read(path, entry->saved, why) ||
             FAIL(why, "%s (mend or delete this saved route, or replace it with --fresh --save)",
                  why->message);
        error unbound;
        if (ok && !replay_bind(entry->saved, path_name(path), &ready->game.buttons, &unbound)) {
            entry->unusable = string_copy(unbound.message);
            forget_route(entry);
        }
    }
    free(path);
    return ok;
}

bool setup_open(const setup_options *options, setup *out, error *why) {
    if (!setup_open_game(options, out, why) || !choose_levels(&options->levels, out, why))
        return false;
    for (size_t i = 0; i < out->levels.count && !options->fresh; i++)
        if (!read_route(out, &out->levels.items[i], why)) return false;
    return true;
}

void setup_free(setup *ready) {
    for (size_t i = 0; i < ready->levels.count; i++) {
        forget_route(&ready->levels.items[i]);
        free(ready->levels.items[i].name);
        free(ready->levels.items[i].unusable);
    }
    LIST_FREE(&ready->levels);
    string_list_free(&ready->bots);
    settings_free(&ready->settings);
    input_set_free(&ready->inputs);
    game_info_free(&ready->game);
    project_free(&ready->project);
}

uint64_t setup_default_budget(const setup *ready) {
    return default_budgets[ready->game.traits.kind];
}

uint64_t setup_budget(const setup *ready) {
    return ready->project.budget ? ready->project.budget : setup_default_budget(ready);
}

launch setup_launch(const setup *ready, const char *level) {
    return (launch){.project = &ready->project,
                    .level = level,
                    .seed = ready->project.seed,
                    .settings = &ready->settings};
}

char *setup_describe_changes(const setup *ready) {
    text out = {0};
    for (size_t i = 0; i < ready->settings.count; i++) {
        const setting *now = &ready->settings.items[i];
        const setting *own = settings_find(&ready->game.defaults, now->name);
        if (now->value == own->value || isnan(now->value)) continue;
        text_printf(&out, "%s%s=%s", out.count ? ", " : "", now->name,
                    number_exact(now->value).digits);
    }
    return text_take(&out);
}

void setup_options_free(setup_options *options) {
    settings_free(&options->changes);
    string_list_free(&options->levels);
    string_list_free(&options->bots);
}
