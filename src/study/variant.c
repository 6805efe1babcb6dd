#include "study/variant.h"

#include <string.h>

struct session variant_of(const struct session *base, const settings *changes) {
    struct session variant = *base;
    variant.confirm_in = NULL; /* it is only compared with others in the same imitation */
    variant.settings = (settings){0};
    for (size_t i = 0; i < base->settings.count; i++) {
        const setting *own = &base->settings.items[i], *changed = settings_find(changes, own->name);
        settings_put(&variant.settings, own->name, changed ? changed->value : own->value);
    }
    return variant;
}

bool variant_accepts(const struct session *base, const settings *changes, struct error *error) {
    settings accepted = {0};
    bool ok = game_info_settings(&base->game, changes, &accepted, error);
    settings_free(&accepted);
    return ok;
}

bool variant_allows(const struct session *base, const char *name, double value) {
    settings change = {0};
    struct error ignored;
    settings_put(&change, name, value);
    bool ok = variant_accepts(base, &change, &ignored);
    settings_free(&change);
    return ok;
}

fh_param_type variant_param_type(const struct session *base, const char *name) {
    const settings *all = &base->game.defaults;
    return base->game.param_types.items[settings_find(all, name) - all->items];
}

uint64_t variant_check(job *within, const settings *changes, const level_entry *level,
                       check_set checks, unsigned divisor, results *out) {
    struct session variant = variant_of(within->session, changes);
    if (divisor > 1) variant.project.budget = session_budget(within->session) / divisor + 1;
    job once = {.session = &variant, .level = level, .checks = checks, .warm = within->warm};
    once.files_read = within->files_read;
    job_check_level(&once);
    within->files_read = once.files_read;
    uint64_t ticks = 0;
    for (size_t i = 0; i < once.results.count; i++) ticks += once.results.items[i]->ticks;
    results_take(out, &once.results);
    LIST_FREE(&once.log);
    settings_free(&variant.settings);
    return ticks;
}

bool variant_replays(job *within, const settings *changes, uint64_t *ticks) {
    struct session variant = variant_of(within->session, changes);
    inputs route = {0};
    replay_inputs(within->level->saved, &route);
    launch wanted = session_launch(&variant, within->level->name);
    wanted.files_read = &within->files_read;
    wanted.brief = true;
    recording run = {0};
    if (replay_is_allowed(within->level->saved, &variant.inputs))
        recorder_play_steps(&wanted, &variant.game, &route, &run);
    bool won = run.worker == WORKER_DONE && run.replay.end == REPLAY_WON;
    *ticks += run.ticks;
    recording_free(&run);
    LIST_FREE(&route);
    settings_free(&variant.settings);
    return won;
}

replay *result_route(const struct session *base, const struct result *finished) {
    replay *won = memory_new(1, sizeof *won);
    if (result_read_replay(finished, &base->game.buttons, won, &(struct error){0})) return won;
    replay_free(won);
    free(won);
    return NULL;
}

void session_adopt_route(struct session *base, const level_entry *level,
                         const struct result *result) {
    replay *won = result_is(result, "reach", OUTCOME_PASS) ? result_route(base, result) : NULL;
    if (!won) return;
    level_entry *own = &base->levels.items[level - base->levels.items];
    if (own->saved) replay_free(own->saved);
    free(own->saved);
    own->saved = won;
}

struct result *results_worst(const results *list) {
    struct result *unknown = NULL, *skipped = NULL;
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i]->outcome == OUTCOME_FAIL) return list->items[i];
        if (list->items[i]->outcome == OUTCOME_UNKNOWN && !unknown) unknown = list->items[i];
        if (list->items[i]->outcome == OUTCOME_SKIPPED && !skipped) skipped = list->items[i];
    }
    return unknown ? unknown : skipped;
}

bool result_is_final(const struct result *result) {
    return result->outcome == OUTCOME_FAIL || strcmp(result->kind, KIND_REFUSED) == 0;
}

void result_cite(struct result *result, const struct result *cause) {
    result_note(result, "%s", cause->message);
    result->level = string_copy(cause->level);
    result->at = cause->at;
    result->replay_text = string_copy(cause->replay_text);
}

char *names_join(string_list *names) {
    text out = {0};
    for (size_t i = 0; i < names->count; i++)
        text_printf(&out, "%s%s", !i ? "" : i + 1 < names->count ? ", " : " and ", names->items[i]);
    string_list_free(names);
    return text_take(&out);
}
