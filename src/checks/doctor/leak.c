#include "checks/doctor/leak.h"

#include "checks/doctor/symbols.h"

enum { MOST_LEAKS = 64 };

static bool note_byte(leak_watch *watch, host *running, const char *address, string_list *names) {
    if (region_holds(host_declared_state(running), address)) return false;
    for (size_t i = 0; i < watch->leaks.count; i++)
        if (region_holds(watch->leaks.items[i].extent, address)) return false;
    region chance = sandbox_chance_region();
    LIST_PUSH(&watch->leaks,
              (leak){region_holds(chance, address) ? chance : symbols_extent(address), address});
    char *name = symbols_describe(running, address);
    bool is_new = string_list_find(names, name) < 0;
    if (is_new) string_list_add(names, name);
    free(name);
    return is_new;
}

bool leak_watch_look(leak_watch *watch, host *running, string_list *names) {
    host_changes(running, &watch->changes);
    bool found = false;
    for (size_t i = 0; i < watch->changes.count && watch->leaks.count < MOST_LEAKS; i++) {
        state_change change = watch->changes.items[i];
        const char *address = host_word_address(running, change.word);
        if (region_holds(host_declared_state(running), address)) continue;
        for (; change.flipped; address++, change.flipped >>= 8)
            if (change.flipped & 0xFF) found |= note_byte(watch, running, address, names);
    }
    return found;
}

typedef struct inquiry {
    const variation *varied;
    const input_set *allowed;
    const inputs *route;
} inquiry;

static void watch_along(leak_watch *watch, host *running, const inputs *moves, string_list *names) {
    snapshot *start = host_save(running);
    bool playing = true;
    for (size_t i = 0; i < moves->count; i++) {
        for (uint32_t tick = 0; playing && tick < moves->items[i].ticks; tick++) {
            playing = host_step(running, moves->items[i].held)->status == FH_PLAYING;
            leak_watch_look(watch, running, names);
        }
    }
    host_restore(running, start);
    host_release(running, start);
}

static void send_name(const char *name) {
    text reply = {0};
    wire_put_string(&reply, name);
    worker_reply(&reply);
}

/* Leaking one variable can crash the game, so each name is sent before its test. The last counts.
 */
static void inquire(host *running, const void *context) {
    const inquiry *self = context;
    static leak_watch watch;
    static string_list names;
    for (size_t i = 0; i < self->varied->prelude_count; i++)
        watch_along(&watch, running, &self->varied->preludes[i], &names);
    watch_along(&watch, running, self->route, &names);
    for (size_t i = 0; i < self->allowed->masks.count; i++)
        watch_along(&watch, running,
                    &(inputs){&(input_run){self->allowed->masks.items[i], 8}, 1, 1}, &names);

    snapshot *start = host_save(running);
    sightings *sound = sightings_new(self->route), *leaky = sightings_new(self->route);
    trial_play(running, self->varied, self->allowed, self->route, (region){0}, sound);
    for (size_t i = 0; i < watch.leaks.count; i++) {
        host_restore(running, start);
        char *name = symbols_describe(running, watch.leaks.items[i].first_change);
        send_name(name);
        free(name);
        trial_play(running, self->varied, self->allowed, self->route, watch.leaks.items[i].extent,
                   leaky);
        if (leaky->count != sound->count ||
            memcmp(leaky->sights, sound->sights, sound->count * sizeof(sight)) != 0)
            return;
    }
    send_name(names.count == 1 ? names.items[0] : "");
}

char *leak_find(const subject *level, const variation *varied, const inputs *route, result *made) {
    if (!sandbox_exists || !level->setup->game.traits.state_size) return NULL;
    worker_report report;
    trial_run_job(level, (conditions){.hold_all = true}, inquire,
                  &(inquiry){varied, &level->setup->inputs, route}, &report, made);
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
