#include "search/route/shorten.h"

#include <math.h>
#include <string.h>

#include "search/route/editor.h"

enum {
    ALLOWANCE_PER_TICK = 600,
    LEAST_ALLOWANCE = 20000,
    MOST_PROBES = 8,
    MOST_PASSES = 3,
    JOINING_PASSES = 2,
    MOST_TRIMS = 100
};

/* Holding one input from the cursor for `ticks` meets the route again at `rejoin`. */
typedef struct shortcut {
    uint32_t held, ticks, rejoin;
} shortcut;

static uint64_t likeness(const struct stepper *stepper, const pose *at, bool with_speed) {
    uint64_t key =
        hash_add(at->mode, (uint64_t)at->room << 2 | (uint64_t)with_speed << 1 | at->grounded);
    key = hash_add(key, (uint64_t)grid_index(at->x / stepper->speed_x));
    key = hash_add(key, (uint64_t)grid_index(at->height / stepper->speed_y * 2));
    key =
        hash_add(key, (uint64_t)grid_index(at->grounded ? 0 : at->dy / stepper->speed_y * 4 + 0.5));
    return hash_add(key,
                    with_speed ? (uint64_t)grid_index(at->dx / stepper->speed_x * 3 + 0.5) : 0);
}

/* Maps each pose's likeness to the last tick of the route that has it, counted from the end, which
 * an edit at the cursor does not move. */
static void index_route(const draft *route, table *last_seen) {
    table_free(last_seen);
    for (uint32_t tick = route->now.cursor; tick <= draft_end(route); tick++)
        for (int with_speed = 0; with_speed < 2; with_speed++)
            *table_put(last_seen,
                       likeness(route->stepper, &route->now.poses.items[tick], with_speed), NULL) =
                draft_end(route) - tick;
}

static uint32_t gain_of(const draft *route, shortcut cut) {
    return cut.rejoin > route->now.cursor + cut.ticks ? cut.rejoin - route->now.cursor - cut.ticks
                                                      : 0;
}

/* Finds the best meeting with the route at the same speed, and the best at any. */
static void probe(draft *route, const table *last_seen, uint32_t held, table *begun,
                  shortcut best[2]) {
    struct stepper *stepper = route->stepper;
    stepper_restore(stepper, &route->now.at_cursor);
    /* A run with a jump in it may need two hops to meet the route. */
    uint32_t longest = stepper_ticks_in(stepper, held & (held - 1) ? 1.5 : 1);
    uint32_t telling = stepper_ticks_in(stepper, 0.1) + 1;
    for (uint32_t ticks = 0; ticks <= longest; ticks++) {
        for (int with_speed = 0; with_speed < 2; with_speed++) {
            const uint32_t *left =
                table_find(last_seen, likeness(stepper, &stepper->now, with_speed));
            if (!left || *left > draft_end(route)) continue;
            shortcut cut = {held, ticks, draft_end(route) - *left};
            if (gain_of(route, cut) > gain_of(route, best[with_speed])) best[with_speed] = cut;
        }
        /* Most buttons do nothing just now, so many probes begin alike. */
        if (ticks == telling && !table_add(begun, pose_hash(&stepper->now))) return;
        if (ticks > 4 && stepper->now.still > 4) return;
        if (stepper_step(stepper, held)) continue;
        shortcut to_the_end = {held, ticks + 1, draft_end(route)};
        if (draft_take_arrival(route)) best[0] = best[1] = to_the_end;
        return;
    }
}

/* Where the world moves by the clock, the ticks saved have to be spent standing still instead.
 * Later shortcuts carry that wait along, until it is where it belongs. */
static bool take(draft *route, shortcut cut) {
    uint32_t gain = gain_of(route, cut);
    if (!gain) return false;
    inputs patch = {0};
    inputs_add(&patch, cut.held, cut.ticks);
    bool taken = draft_try(route, &patch, cut.rejoin);
    if (!taken && route->now.poses.items[cut.rejoin].grounded) {
        inputs_add(&patch, route->stepper->options.masks[0], gain);
        taken = draft_try(route, &patch, cut.rejoin);
    }
    LIST_FREE(&patch);
    return taken;
}

/* The inputs worth holding: those that the route itself is about to use, and their parts. */
static size_t choose_probes(const draft *route, uint32_t probes[MOST_PROBES]) {
    size_t count = 0;
    uint32_t first = route->now.cursor, tried = 0;
    for (uint32_t tick = first + !route->now.passed; tick <= draft_end(route); tick++) {
        uint32_t held = tick == first ? draft_held_before(route) : route->now.held.items[tick - 1];
        uint32_t fresh = held & ~tried;
        if (tick > first + stepper_ticks_in(route->stepper, 2)) break;
        tried |= held;
        for (; fresh && count < MOST_PROBES; fresh &= fresh - 1)
            if (stepper_allows(route->stepper, fresh & -fresh)) probes[count++] = fresh & -fresh;
        bool known = false;
        for (size_t i = 0; i < count; i++) known |= probes[i] == held;
        if (!known && count < MOST_PROBES) probes[count++] = held;
    }
    return count;
}

static bool cut_at_cursor(draft *route, const table *last_seen) {
    uint32_t probes[MOST_PROBES];
    shortcut best[2] = {{0}, {0}};
    table begun = {0};
    for (size_t i = 0, count = choose_probes(route, probes); i < count; i++)
        probe(route, last_seen, probes[i], &begun, best);
    table_free(&begun);
    bool alike = memcmp(&best[0], &best[1], sizeof *best) == 0;
    return take(route, best[0]) || (!alike && take(route, best[1]));
}

/* A long wait may hold whole rounds of a ferry, or outlast a cutscene. Only a cut of nearly the
 * right length keeps the ferry, so this tries many, the longest first. */
static void trim_wait(draft *route) {
    const inputs nothing = {0};
    uint32_t end = route->now.cursor;
    while (end < draft_end(route) && route->now.poses.items[end + 1].still) end++;
    uint32_t wait = end - route->now.cursor;
    uint32_t step = stepper_ticks_in(route->stepper, 0.1) + wait / MOST_TRIMS;
    for (uint32_t cut = wait; cut >= 2; cut = cut > step ? cut - step : cut / 2)
        if (draft_try(route, &nothing, route->now.cursor + cut)) return;
}

static void cut_detours(draft *route) {
    table last_seen = {0};
    const reel *now = &route->now;
    draft_rewind(route);
    route->suffix_moved = true;
    route->patience = stepper_ticks_in(route->stepper, 0.5);
    uint32_t stride = stepper_ticks_in(route->stepper, 0.2);
    do {
        if (now->at_cursor.pose.still > stride / 2 && now->passed) continue;
        trim_wait(route);
        if (route->suffix_moved) index_route(route, &last_seen);
        route->suffix_moved = false;
        cut_at_cursor(route, &last_seen);
    } while (draft_advance(route, stride));
    table_free(&last_seen);
}

/* Flips `button` from the cursor for as long as it stays as it is there: that drops a press, or
 * joins it to the next, if that comes within `longest` ticks. */
static bool flip_stretch(draft *route, uint32_t button, uint32_t longest) {
    const uint32_t *held = route->now.held.items;
    uint32_t end = route->now.cursor;
    inputs patch = {0};
    bool allowed = true;
    for (; end < draft_end(route) && !((held[end] ^ held[route->now.cursor]) & button); end++) {
        allowed &= stepper_allows(route->stepper, held[end] ^ button);
        inputs_add(&patch, held[end] ^ button, 1);
    }
    bool saves_a_press = held[route->now.cursor] & button ||
                         (end < draft_end(route) && end - route->now.cursor <= longest);
    bool flipped = allowed && saves_a_press && draft_try(route, &patch, end);
    LIST_FREE(&patch);
    return flipped;
}

/* The buttons that are pressed, and if `joining`, those that are let go. */
static uint32_t edges_of(uint32_t before, uint32_t held, bool joining) {
    return joining ? before ^ held : held & ~before;
}

static uint32_t ticks_to_next_edge(const draft *route, bool joining) {
    const uint32_t *held = route->now.held.items;
    uint32_t tick = route->now.cursor + 1;
    while (tick < draft_end(route) && !edges_of(held[tick - 1], held[tick], joining)) tick++;
    return tick - route->now.cursor;
}

/* Drops presses, and joins those that are up to `joining` ticks apart. */
static bool flip_presses(draft *route, uint32_t joining) {
    const reel *now = &route->now;
    bool changed = false;
    if (route->stepper->halt) return false;
    draft_rewind(route);
    do {
        for (uint32_t left = route->stepper->buttons; left && now->cursor < draft_end(route);
             left &= left - 1) {
            uint32_t held = now->held.items[now->cursor];
            if (edges_of(draft_held_before(route), held, joining) & left & -left)
                changed |= flip_stretch(route, left & -left, joining);
        }
    } while (draft_advance(route, ticks_to_next_edge(route, joining)));
    return changed;
}

static void drop_presses(draft *route, shorten_scope scope) {
    uint32_t joining = scope == SHORTEN_ALL ? UINT32_MAX : stepper_ticks_in(route->stepper, 0.5);
    route->patience = stepper_ticks_in(route->stepper, 3);
    if (scope == SHORTEN_PRESSES) flip_presses(route, 0);
    for (int pass = 0; flip_presses(route, pass < JOINING_PASSES ? joining : 0);) pass++;
}

/* A whole button that the route never needed goes in one try. */
static void drop_buttons(draft *route) {
    draft_rewind(route);
    for (uint32_t left = route->stepper->buttons; left; left &= left - 1) {
        inputs patch = {0};
        bool allowed = true, used = false;
        for (uint32_t tick = 0; tick < draft_end(route); tick++) {
            uint32_t held = route->now.held.items[tick] & ~(left & -left);
            used |= held != route->now.held.items[tick];
            allowed &= stepper_allows(route->stepper, held);
            inputs_add(&patch, held, 1);
        }
        if (used && allowed) draft_try(route, &patch, draft_end(route));
        LIST_FREE(&patch);
    }
}

/* Lets the stepper go on for `ticks`, but not past `last_tick`. */
static void allow(struct stepper *stepper, uint64_t ticks, uint64_t last_tick) {
    uint64_t end = target_ticks(stepper->target) + ticks;
    stepper->halt = HALT_NONE;
    stepper->last_tick = end < last_tick ? end : last_tick;
}

void shorten(struct stepper *stepper, goal_predicate wanted, shorten_scope scope, inputs *route) {
    uint64_t last_tick = stepper->last_tick;
    uint64_t allowance = LEAST_ALLOWANCE + ALLOWANCE_PER_TICK * inputs_ticks(route);
    uint64_t began = target_ticks(stepper->target);
    draft edited;
    if (draft_open(&edited, stepper, wanted, route)) {
        /* Enough is held back to play out the edits that are on trust. */
        uint64_t limit = last_tick - (last_tick > draft_end(&edited) ? draft_end(&edited) : 0);
        allow(stepper, allowance, limit);
        drop_buttons(&edited);
        for (int pass = 0; scope == SHORTEN_ALL && pass < MOST_PASSES; pass++) {
            uint32_t before = draft_end(&edited);
            cut_detours(&edited);
            if (stepper->halt) break;
            draft_rewind(&edited);
            bool half_spent = target_ticks(stepper->target) - began > allowance / 2;
            if (half_spent || draft_end(&edited) > before - before / 10) break;
        }
        /* Needless presses go even if the detours took all the ticks. */
        allow(stepper, allowance / 2, limit);
        drop_presses(&edited, scope);
        allow(stepper, allowance, last_tick);
    }
    draft_close(&edited, route);
    stepper->last_tick = last_tick;
}

typedef struct destination {
    const struct stepper *stepper;
    pose pose;
} destination;

static bool has_arrived(void *context, const fh_view *view) {
    const destination *self = context;
    const pose *now = &self->stepper->now, *there = &self->pose;
    return view->status == FH_PLAYING && now->grounded && now->mode == there->mode &&
           now->room == there->room && fabs(now->x - there->x) <= self->stepper->speed_x / 2 &&
           fabs(now->height - there->height) <= self->stepper->speed_y / 2;
}

void shorten_approach(struct stepper *stepper, double kept_seconds, inputs *route) {
    destination ground = {.stepper = stepper};
    uint64_t total = inputs_ticks(route), kept = stepper_ticks_in(stepper, kept_seconds), split = 0;
    input_cursor at = inputs_begin(route);
    for (uint64_t tick = 1; tick + kept <= total && inputs_next(&at); tick++) {
        if (!stepper_step(stepper, at.held)) break;
        if (!stepper->now.grounded) continue;
        split = tick;
        ground.pose = stepper->now;
    }
    if (!split) return;
    inputs better = {0};
    inputs_add_slice(&better, route, 0, split);
    shorten(stepper, (goal_predicate){has_arrived, &ground}, SHORTEN_ALL, &better);
    inputs_add_slice(&better, route, split, total);
    LIST_FREE(route);
    *route = better;
}
