#include "checks/doctor/leak.h"

#include "base/hash.h"

enum { MOST_LEAKS = 64 };

static bool note_byte(leak_watch *watch, struct target *target, uint32_t word, unsigned byte,
                      string_list *names) {
    size_t seen = watch->bytes_seen.count;
    table_add(&watch->bytes_seen, hash_add(word, byte));
    if (watch->bytes_seen.count == seen) return false;
    state_variable variable = target_variable_at(target, word, byte);
    if (variable.declared) return false;
    for (size_t i = 0; i < watch->leaks.count; i++)
        if (watch->leaks.items[i].id == variable.id) return false;
    LIST_PUSH(&watch->leaks, variable);
    bool is_new = string_list_find(names, variable.name) < 0;
    if (is_new) string_list_add(names, variable.name);
    return is_new;
}

bool leak_watch_look(leak_watch *watch, struct target *target, string_list *names) {
    target_changes(target, &watch->changes);
    bool found = false;
    for (size_t i = 0; i < watch->changes.count && watch->leaks.count < MOST_LEAKS; i++) {
        state_change change = watch->changes.items[i];
        for (unsigned byte = 0; change.flipped; byte++, change.flipped >>= 8)
            if (change.flipped & 0xFF) found |= note_byte(watch, target, change.word, byte, names);
    }
    return found;
}

typedef struct inquiry {
    const variation *varied;
    const input_set *allowed;
    const inputs *route;
} inquiry;

static void watch_along(leak_watch *watch, struct target *target, const inputs *moves,
                        string_list *names) {
    snapshot *start = target_save(target);
    bool playing = true;
    for (size_t i = 0; i < moves->count; i++) {
        for (uint32_t tick = 0; playing && tick < moves->items[i].ticks; tick++) {
            playing = target_step(target, moves->items[i].held)->status == FH_PLAYING;
            leak_watch_look(watch, target, names);
        }
    }
    target_restore(target, start);
    target_release(target, start);
}

static void send_name(const char *name) {
    text reply = {0};
    wire_put_string(&reply, name);
    worker_reply(&reply);
}

/* Leaking one variable can crash the game, so each name is sent before its test. The last counts.
 */
static void inquire(struct target *target, const void *context) {
    const inquiry *self = context;
    static leak_watch watch;
    static string_list names;
    for (size_t i = 0; i < self->varied->prelude_count; i++)
        watch_along(&watch, target, &self->varied->preludes[i], &names);
    watch_along(&watch, target, self->route, &names);
    for (size_t i = 0; i < self->allowed->masks.count; i++)
        watch_along(&watch, target, &(inputs){&(input_run){self->allowed->masks.items[i], 8}, 1, 1},
                    &names);

    snapshot *start = target_save(target);
    sightings *sound = sightings_new(self->route), *leaky = sightings_new(self->route);
    trial_play(target, self->varied, self->allowed, self->route, 0, sound);
    for (size_t i = 0; i < watch.leaks.count; i++) {
        target_set_probes(target, (target_probes){0});
        target_restore(target, start);
        send_name(watch.leaks.items[i].name);
        trial_play(target, self->varied, self->allowed, self->route, watch.leaks.items[i].id,
                   leaky);
        if (leaky->count != sound->count ||
            memcmp(leaky->sights, sound->sights, sound->count * sizeof(sight)) != 0)
            return;
    }
    send_name(names.count == 1 ? names.items[0] : "");
}

char *leak_find(const level_context *level, const variation *varied, const inputs *route,
                struct result *result) {
    if (!level->game->traits.can_hold_all) return NULL;
    worker_report report;
    trial_run_job(level, (conditions){.hold_all = true}, inquire,
                  &(inquiry){varied, level->inputs, route}, &report, result);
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
