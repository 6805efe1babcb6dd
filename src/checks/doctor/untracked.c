#include "checks/doctor/untracked.h"

#include "base/hash.h"

enum {
    MOST_VARIABLES = 64,
    HOLD_TICKS = 8 /* of each input from the start, for variables that only a detour changes */
};

bool untracked_update(untracked_state *found, struct target *target) {
    size_t names = found->names.count;
    target_changes(target, &found->changes);
    for (size_t i = 0; i < found->changes.count && found->variables.count < MOST_VARIABLES; i++) {
        state_change change = found->changes.items[i];
        for (unsigned byte = 0; change.flipped; byte++, change.flipped >>= 8) {
            if (!(change.flipped & 0xFF) ||
                !table_add(&found->bytes_seen, hash_add(change.word, byte)))
                continue;
            state_variable variable = target_variable_at(target, change.word, byte);
            if (variable.declared || !table_add(&found->ids_seen, hash_add(0, variable.id)))
                continue;
            LIST_PUSH(&found->variables, variable);
            if (string_list_find(&found->names, variable.name) < 0)
                string_list_add(&found->names, variable.name);
        }
    }
    return found->names.count > names;
}

static void update_along(untracked_state *found, struct target *target, const inputs *moves) {
    bool playing = true;
    for (input_cursor at = inputs_begin(moves); playing && inputs_next(&at);) {
        playing = target_step(target, at.held)->status == FH_PLAYING;
        untracked_update(found, target);
    }
    target_reset(target);
}

static void send_name(const char *name) {
    text reply = {0};
    wire_put_string(&reply, name);
    worker_reply(&reply);
}

typedef struct culprit_request {
    const level_context *level;
    const variation *varied;
    const inputs *route;
    uint64_t ticks;
} culprit_request;

/* Not restoring a variable can crash the game, so each name is sent before its test. The last name
 * that was sent is the answer. */
static void culprit_job(struct target *target, const void *context) {
    const culprit_request *wanted = context;
    const level_context *level = wanted->level;
    static untracked_state found;
    if (wanted->varied->prelude) update_along(&found, target, wanted->varied->prelude);
    update_along(&found, target, wanted->route);
    for (size_t i = 0; i < level->inputs->masks.count; i++) {
        input_run hold = {level->inputs->masks.items[i], HOLD_TICKS};
        update_along(&found, target, &(inputs){&hold, 1, 1});
    }

    view_log *sound = view_log_new(wanted->route), *unrestored = view_log_new(wanted->route);
    trial_play(target, level, wanted->varied, wanted->route, 0, sound);
    uint64_t each = trial_ticks(wanted->varied, wanted->route);
    for (size_t i = 0; i < found.variables.count && target_ticks(target) + each <= wanted->ticks;
         i++) {
        const state_variable *variable = &found.variables.items[i];
        target_set_probes(target, (target_probes){0});
        target_reset(target);
        send_name(variable->name);
        trial_play(target, level, wanted->varied, wanted->route, variable->id, unrestored);
        if (!view_logs_equal(sound, unrestored)) return;
    }
    send_name(found.names.count == 1 ? found.names.items[0] : "");
}

char *untracked_find_culprit(const level_context *level, const variation *varied,
                             const inputs *route, struct result *result) {
    if (!level->game->traits.can_hold_all) return NULL;
    worker_report report;
    trial_work(level, &(variation){.conditions.hold_all = true}, culprit_job,
               &(culprit_request){level, varied, route, level_ticks_left(level)}, &report, result);
    char *name = NULL;
    for (wire in = wire_open(&report.reply); in.left && !in.cut_short;) {
        free(name);
        name = wire_get_string(&in);
    }
    worker_report_free(&report);
    if (name && *name) return name;
    free(name);
    return NULL;
}
