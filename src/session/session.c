#include "session/session.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/number.h"
#include "base/path.h"
#include "base/suggest.h"
#include "run/describe.h"

static bool prepare_to_confirm(struct session *session, struct error *error) {
    const target_kind *kind = target_kind_of(&session->project);
    session->confirm_in = kind->confirms_in;
    if (!kind->confirms_in)
        return FAIL(error, "--confirm is for browser games, which are checked in an imitation of a "
                           "browser; this game's routes already win in its real code");
    return kind->can_confirm(error) || FAIL(error, "--confirm: %s", error->message);
}

/* The command line has the last word, and afterwards `seeds` is empty unless it counts. */
static bool choose_seeds(const session_options *options, struct project *project,
                         struct error *error) {
    if (options->has_seed && options->seeds.count)
        return FAIL(error, "give --seed or --seeds, not both");
    if (options->has_seed || options->seeds.count || !options->takes_seeds)
        LIST_FREE(&project->seeds);
    for (size_t i = 0; i < options->seeds.count; i++)
        LIST_PUSH(&project->seeds, options->seeds.items[i]);
    if (options->has_seed) project->seed = options->seed;
    if (project->seeds.count) project->seed = project->seeds.items[0];
    return true;
}

bool session_open_game(const session_options *options, struct session *out, struct error *error) {
    *out = (struct session){.runs = options->runs, .shorten = options->shorten};
    if (!project_open(options->target ? options->target : ".", &out->project, error)) return false;
    struct project *project = &out->project;
    if (!choose_seeds(options, project, error)) return false;
    if (options->budget) project->budget = options->budget;
    if (options->time_limit != 0) project->time_limit = options->time_limit;
    if (options->module) {
        free(project->module);
        free(project->module_from);
        project->module = path_absolute(options->module);
        project->module_from = NULL;
    }
    for (size_t i = 0; i < options->changes.count; i++)
        string_list_add(&project->asked_params, options->changes.items[i].name);
    for (size_t i = 0; i < options->params.count; i++)
        string_list_add(&project->asked_params, options->params.items[i]);
    if (options->confirm && !prepare_to_confirm(out, error)) return false;
    if (!describe_game(project, &out->game, error) ||
        !game_info_settings(&out->game, &options->changes, &out->settings, error) ||
        !input_set_make(project, &out->game.buttons, &out->inputs, error))
        return false;
    if (agent_exists && !out->game.traits.guards_files)
        string_list_add(&out->game.warnings,
                        "this system cannot trap the game's system calls, so whatever the game "
                        "writes, renames or deletes reaches the real files");
    for (size_t i = 0; i < options->bots.count; i++) {
        const char *name = options->bots.items[i];
        if (!bots_find(&project->bots, name, error)) return false;
        if (string_list_find(&out->bots, name) < 0) string_list_add(&out->bots, name);
    }
    return bots_check_buttons(&project->bots, &out->game.buttons, error);
}

/* A level may also be typed as the path of its file, which is what a shell completes. */
static int find_level(const struct project *project, const string_list *all, const char *typed) {
    int found = string_list_find(all, typed);
    if (found >= 0) return found;
    char *absolute = path_absolute(typed), *relative = path_relative(project->folder, absolute);
    found = string_list_find(all, relative);
    free(relative);
    free(absolute);
    return found;
}

static bool choose_levels(const string_list *wanted, struct session *session, struct error *error) {
    const struct project *project = &session->project;
    const string_list *all = project->levels.count ? &project->levels : &session->game.levels;
    if (!all->count)
        return FAIL(error,
                    "%s: there are no levels to check; list them in fh_game.levels, or as "
                    "\"levels = ...\" under [game] in " PROJECT_FILE,
                    project->target);
    if (all->count > 1 && session->game.traits.ignores_level)
        return FAIL(error,
                    "%s: there are %zu levels, but fh_game.start is NULL, so each would be the "
                    "same level; begin the level in `start`, or list only one",
                    project->target, all->count);
    if (!rulebook_verify(&project->rules, &session->game.buttons, all, error)) return false;
    bool *chosen = memory_new(all->count, sizeof *chosen), ok = true;
    for (size_t i = 0; ok && i < wanted->count; i++) {
        int found = find_level(project, all, wanted->items[i]);
        if (found >= 0) chosen[found] = true;
        ok = found >= 0 || suggest_unknown(error, "level", wanted->items[i],
                                           (const char *const *)all->items, all->count);
    }
    for (size_t i = 0; ok && i < all->count; i++)
        if (chosen[i] || !wanted->count)
            LIST_PUSH(&session->levels, (level_entry){.name = string_copy(all->items[i])});
    free(chosen);
    return ok;
}

/* Seed by seed, so that a run that is cut short has seen as much of each level. */
static bool repeat_for_seeds(struct session *session, struct error *error) {
    const seed_list *seeds = &session->project.seeds;
    size_t count = session->levels.count;
    if (seeds->count * count > SEEDS_MOST)
        return FAIL(error, "%zu seeds of %zu levels is over the limit of %d in all", seeds->count,
                    count, SEEDS_MOST);
    for (size_t i = 0; i < seeds->count * count; i++) {
        char *name = session->levels.items[i % count].name;
        if (i >= count) LIST_PUSH(&session->levels, (level_entry){.name = string_copy(name)});
        level_entry *entry = &session->levels.items[i];
        entry->seed = seeds->items[i / count];
        entry->label = string_format("%s, seed %" PRIu64, name, entry->seed);
    }
    return true;
}

static void forget_route(level_entry *entry) {
    if (entry->saved) replay_free(entry->saved);
    free(entry->saved);
    entry->saved = NULL;
}

static void free_entry(level_entry *entry) {
    forget_route(entry);
    for (size_t i = 0; i < entry->saved_targets.count; i++)
        replay_free(&entry->saved_targets.items[i]);
    LIST_FREE(&entry->saved_targets);
    free(entry->name);
    free(entry->label);
    free(entry->route_path);
    free(entry->unusable);
}

/* A damaged file is an error. One that the game has outgrown is merely of no use. Takes `path`. */
static bool read_route(const struct session *session, level_entry *entry, char *path,
                       struct error *error) {
    bool ok = true;
    if (file_exists(path)) {
        entry->saved = memory_new(1, sizeof *entry->saved);
        ok = replay_read(path, entry->saved, error) ||
             FAIL(error, "%s (mend or delete this saved route, or replace it with --fresh --save)",
                  error->message);
        struct error unbound;
        if (ok && !replay_bind(entry->saved, path_name(path), &session->game.buttons, &unbound)) {
            entry->unusable = string_copy(unbound.message);
            forget_route(entry);
        }
    }
    free(entry->route_path);
    entry->route_path = path;
    return ok;
}

/* A seed without a route of its own has the level's plain route, if that was won on this seed. */
static bool read_seed_routes(struct session *session, struct error *error) {
    const struct project *project = &session->project;
    size_t count = session_level_count(session);
    bool ok = true;
    for (size_t level = 0; ok && level < count; level++) {
        level_entry plain = {0};
        ok = read_route(session, &plain,
                        replay_route_path(project, session->levels.items[level].name), error);
        for (size_t i = level; ok && i < session->levels.count; i += count) {
            level_entry *entry = &session->levels.items[i];
            ok = read_route(session, entry,
                            replay_seed_route_path(project, entry->name, entry->seed), error);
            if (ok && !entry->saved && plain.saved && plain.saved->seed == entry->seed)
                ok = read_route(session, entry, string_copy(plain.route_path), error);
        }
        free_entry(&plain);
    }
    return ok;
}

static bool read_target_routes(const struct session *session, level_entry *entry,
                               struct error *error) {
    bool ok = true, exists = session->game.traits.has_targets;
    for (size_t number = 1; ok && exists; number++) {
        level_entry further = {0};
        ok = read_route(session, &further, replay_target_route_path(entry->route_path, number),
                        error);
        exists = further.saved || further.unusable;
        if (ok && further.saved) {
            LIST_PUSH(&entry->saved_targets, *further.saved);
            *further.saved = (replay){0};
        }
        free_entry(&further);
    }
    return ok;
}

bool session_open(const session_options *options, struct session *out, struct error *error) {
    if (!session_open_game(options, out, error) || !choose_levels(&options->levels, out, error) ||
        !repeat_for_seeds(out, error))
        return false;
    if (options->fresh) return true;
    bool seeded = out->project.seeds.count;
    if (seeded && !read_seed_routes(out, error)) return false;
    for (size_t i = 0; i < out->levels.count; i++) {
        level_entry *entry = &out->levels.items[i];
        if (!seeded &&
            !read_route(out, entry, replay_route_path(&out->project, entry->name), error))
            return false;
        if (!read_target_routes(out, entry, error)) return false;
    }
    return true;
}

void session_free(struct session *session) {
    for (size_t i = 0; i < session->levels.count; i++) free_entry(&session->levels.items[i]);
    LIST_FREE(&session->levels);
    string_list_free(&session->bots);
    settings_free(&session->settings);
    input_set_free(&session->inputs);
    game_info_free(&session->game);
    project_free(&session->project);
}

size_t session_level_count(const struct session *session) {
    size_t seeds = session->project.seeds.count;
    return session->levels.count / (seeds ? seeds : 1);
}

uint64_t session_budget(const struct session *session) {
    level_context game = session_context(session);
    return level_budget(&game);
}

level_context session_context(const struct session *session) {
    return (level_context){.project = &session->project,
                           .game = &session->game,
                           .inputs = &session->inputs,
                           .bots = &session->bots,
                           .runs = session->runs,
                           .shorten = session->shorten,
                           .hunt_ticks = session->hunt_ticks,
                           .confirm_in = session->confirm_in};
}

launch session_launch(const struct session *session, const char *level) {
    return (launch){.project = &session->project,
                    .level = level,
                    .seed = session->project.seed,
                    .settings = &session->settings,
                    .respawns = session->project.respawns,
                    .defaults = &session->game.defaults,
                    .costs = &session->game.traits.costs};
}

char *session_describe_changes(const struct session *session) {
    text out = {0};
    for (size_t i = 0; i < session->settings.count; i++) {
        const setting *now = &session->settings.items[i];
        const setting *own = settings_find(&session->game.defaults, now->name);
        if (now->value == own->value || isnan(now->value)) continue;
        text_printf(&out, "%s%s=%s", out.count ? ", " : "", now->name,
                    number_exact(now->value).digits);
    }
    return text_take(&out);
}

void session_options_free(session_options *options) {
    settings_free(&options->changes);
    string_list_free(&options->params);
    string_list_free(&options->levels);
    LIST_FREE(&options->seeds);
    string_list_free(&options->bots);
}
