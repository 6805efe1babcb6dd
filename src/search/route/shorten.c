#include "search/route/shorten.h"

#include <math.h>
#include <string.h>

#include "run/budget.h"
#include "search/core/state_key.h"
#include "search/route/editor.h"

enum {
    /* Ticks that may be spent, for each tick of the route. */
    ALLOWANCE_PER_TICK = 900,
    LEAST_ALLOWANCE = 30000,
    FOUND_ALLOWANCE_PER_TICK = 16, /* in shorten_found */
    LEAST_PER_TICK = 3,            /* to play the route, edit it and verify that */
    DETOURS_PER_TICK = 24,         /* that a pass of cutting detours takes, at the usual stride */

    FINDING_DIVISOR = 2,     /* shorten_found spends this share of what finding took */
    PRESSES_DIVISOR = 3,     /* this share of the ticks is kept for dropping presses */
    MOST_PASSES = 3,         /* of cutting detours */
    LEAST_GAIN_DIVISOR = 10, /* a pass that saves less of the route is the last */
    JOINING_PASSES = 2,      /* of dropping presses, that also join them */
    MOST_PROBES = 8,         /* inputs held from one place, in search of a shortcut */
    STUCK_TICKS = 4,         /* of standing still, which end a probe */
    MOST_TRIMS = 100         /* lengths tried for one wait */
};

/* How alike a shortcut and the route must be to meet, in steps of a typical speed. */
enum { MEET_X = 1, MEET_Y = 2, MEET_DX = 3, MEET_DY = 4 };

/* At the declared costs, shorten_found may always take this long. Nobody would notice it. */
static const double unnoticed_seconds = 0.004;

static const double stride_seconds = 0.2;    /* between the places that probes start from */
static const double look_ahead_seconds = 2;  /* of the route, for the inputs to probe with */
static const double probe_seconds = 1;       /* with one button */
static const double hop_probe_seconds = 1.5; /* with more, which may take two hops to meet it */
static const double telling_seconds = 0.1;   /* after which probes that are alike stay so */
static const double trim_step_seconds = 0.1;
static const double close_seconds = 0.5; /* between presses that SHORTEN_PRESSES may join */

/* How long an edit may stay far from the old path. */
static const double detour_patience_seconds = 0.5, press_patience_seconds = 3;

/* Holding one input from the cursor for `ticks` meets the route again at `rejoin`. */
typedef struct shortcut {
    uint32_t held, ticks, rejoin;
} shortcut;

static uint64_t likeness(const struct stepper *stepper, const pose *at, bool with_speed) {
    resolution steps = {.x = MEET_X * stepper->unit_x / stepper->speed_x,
                        .y = MEET_Y * stepper->unit_y / stepper->speed_y,
                        .dx = with_speed ? MEET_DX : 0,
                        .dy = at->grounded ? 0 : MEET_DY,
                        .parts = KEY_MODE | KEY_GROUNDED};
    return hash_add(state_key(stepper, at, steps), with_speed);
}

/* Maps each pose's likeness to the last tick of the route that has it, counted from the end, which
 * an edit at the cursor does not move. */
static void index_route(const route_editor *editor, table *last_seen) {
    table_free(last_seen);
    for (uint32_t tick = editor->now.cursor; tick <= editor_end(editor); tick++)
        for (int with_speed = 0; with_speed < 2; with_speed++)
            *table_put(last_seen,
                       likeness(editor->stepper, &editor->now.poses.items[tick], with_speed),
                       NULL) = editor_end(editor) - tick;
}

static uint32_t gain_of(const route_editor *editor, shortcut cut) {
    return cut.rejoin > editor->now.cursor + cut.ticks ? cut.rejoin - editor->now.cursor - cut.ticks
                                                       : 0;
}

/* Finds the best meeting with the route at the same speed, and the best at any. */
static void probe(route_editor *editor, const table *last_seen, uint32_t held, table *begun,
                  shortcut best[2]) {
    struct stepper *stepper = editor->stepper;
    stepper_restore(stepper, &editor->now.at_cursor);
    uint32_t longest =
        stepper_ticks_in(stepper, held & (held - 1) ? hop_probe_seconds : probe_seconds);
    uint32_t telling = stepper_ticks_in(stepper, telling_seconds) + 1;
    for (uint32_t ticks = 0; ticks <= longest; ticks++) {
        for (int with_speed = 0; with_speed < 2; with_speed++) {
            const uint32_t *left =
                table_find(last_seen, likeness(stepper, &stepper->now, with_speed));
            if (!left || *left > editor_end(editor)) continue;
            shortcut cut = {held, ticks, editor_end(editor) - *left};
            if (gain_of(editor, cut) > gain_of(editor, best[with_speed])) best[with_speed] = cut;
        }
        /* Most buttons do nothing just now, so many probes begin alike. */
        if (ticks == telling && !table_add(begun, pose_hash(&stepper->now))) return;
        if (ticks > STUCK_TICKS && stepper->now.still > STUCK_TICKS) return;
        if (stepper_step(stepper, held)) continue;
        shortcut to_the_end = {held, ticks + 1, editor_end(editor)};
        if (editor_take_arrival(editor)) best[0] = best[1] = to_the_end;
        return;
    }
}

/* Where the world moves by the clock, the ticks saved have to be spent standing still instead.
 * Later shortcuts carry that wait along, until it is where it belongs. */
static bool take(route_editor *editor, shortcut cut) {
    uint32_t gain = gain_of(editor, cut);
    if (!gain) return false;
    inputs patch = {0};
    inputs_add(&patch, cut.held, cut.ticks);
    bool taken = editor_try(editor, &patch, cut.rejoin);
    if (!taken && editor->now.poses.items[cut.rejoin].grounded) {
        inputs_add(&patch, editor->stepper->options.masks[0], gain);
        taken = editor_try(editor, &patch, cut.rejoin);
    }
    LIST_FREE(&patch);
    return taken;
}

/* The inputs worth holding: those that the route itself is about to use, and their parts. */
static size_t choose_probes(const route_editor *editor, uint32_t probes[MOST_PROBES]) {
    size_t count = 0;
    uint32_t first = editor->now.cursor, tried = 0;
    for (uint32_t tick = first + !editor->now.passed; tick <= editor_end(editor); tick++) {
        uint32_t held =
            tick == first ? editor_held_before(editor) : editor->now.held.items[tick - 1];
        uint32_t fresh = held & ~tried;
        if (tick > first + stepper_ticks_in(editor->stepper, look_ahead_seconds)) break;
        tried |= held;
        for (; fresh && count < MOST_PROBES; fresh &= fresh - 1)
            if (stepper_allows(editor->stepper, fresh & -fresh)) probes[count++] = fresh & -fresh;
        bool known = false;
        for (size_t i = 0; i < count; i++) known |= probes[i] == held;
        if (!known && count < MOST_PROBES) probes[count++] = held;
    }
    return count;
}

static void cut_at_cursor(route_editor *editor, const table *last_seen) {
    uint32_t probes[MOST_PROBES];
    shortcut best[2] = {{0}, {0}};
    table begun = {0};
    for (size_t i = 0, count = choose_probes(editor, probes); i < count; i++)
        probe(editor, last_seen, probes[i], &begun, best);
    table_free(&begun);
    bool alike = memcmp(&best[0], &best[1], sizeof *best) == 0;
    if (!take(editor, best[0]) && !alike) take(editor, best[1]);
}

/* A long wait may span whole cycles of a moving platform, or outlast a cutscene. Only a cut of
 * nearly the right length still meets the platform, so this tries many, the longest first. */
static void trim_wait(route_editor *editor) {
    const inputs nothing = {0};
    uint32_t end = editor->now.cursor;
    while (end < editor_end(editor) && editor->now.poses.items[end + 1].still) end++;
    uint32_t wait = end - editor->now.cursor;
    uint32_t step = stepper_ticks_in(editor->stepper, trim_step_seconds) + wait / MOST_TRIMS;
    for (uint32_t cut = wait; cut >= 2; cut = cut > step ? cut - step : cut / 2)
        if (editor_try(editor, &nothing, editor->now.cursor + cut)) return;
}

/* With few ticks left it takes longer strides, so that the end of the route gets its share. */
static void cut_detours(route_editor *editor) {
    table last_seen = {0};
    const route_buffer *now = &editor->now;
    editor_rewind(editor);
    editor->suffix_moved = true;
    editor->patience = stepper_ticks_in(editor->stepper, detour_patience_seconds);
    uint32_t stride;
    do {
        double wanted = DETOURS_PER_TICK * (double)(editor_end(editor) - now->cursor);
        double shortage = wanted / (double)(stepper_ticks_left(editor->stepper) + 1);
        stride = stepper_ticks_in(editor->stepper, stride_seconds * fmax(1, shortage));
        if (now->at_cursor.pose.still > stride / 2 && now->passed) continue;
        trim_wait(editor);
        if (editor->suffix_moved) index_route(editor, &last_seen);
        editor->suffix_moved = false;
        cut_at_cursor(editor, &last_seen);
    } while (editor_advance(editor, stride));
    table_free(&last_seen);
}

/* Flips `button` from the cursor for as long as it stays as it is there: that drops a press, or
 * joins it to the next, if that comes within `longest` ticks. */
static bool flip_stretch(route_editor *editor, uint32_t button, uint32_t longest) {
    const uint32_t *held = editor->now.held.items;
    uint32_t end = editor->now.cursor;
    inputs patch = {0};
    bool allowed = true;
    for (; end < editor_end(editor) && !((held[end] ^ held[editor->now.cursor]) & button); end++) {
        allowed &= stepper_allows(editor->stepper, held[end] ^ button);
        inputs_add(&patch, held[end] ^ button, 1);
    }
    bool saves_a_press = held[editor->now.cursor] & button ||
                         (end < editor_end(editor) && end - editor->now.cursor <= longest);
    bool flipped = allowed && saves_a_press && editor_try(editor, &patch, end);
    LIST_FREE(&patch);
    return flipped;
}

/* The buttons that are pressed, and if `joining`, those that are let go. */
static uint32_t edges_of(uint32_t before, uint32_t held, bool joining) {
    return joining ? before ^ held : held & ~before;
}

static uint32_t ticks_to_next_edge(const route_editor *editor, bool joining) {
    const uint32_t *held = editor->now.held.items;
    uint32_t tick = editor->now.cursor + 1;
    while (tick < editor_end(editor) && !edges_of(held[tick - 1], held[tick], joining)) tick++;
    return tick - editor->now.cursor;
}

/* Drops presses, and joins those that are up to `joining` ticks apart. */
static bool flip_presses(route_editor *editor, uint32_t joining) {
    const route_buffer *now = &editor->now;
    bool changed = false;
    if (editor->stepper->halt) return false;
    editor_rewind(editor);
    do {
        for (uint32_t left = editor->stepper->buttons; left && now->cursor < editor_end(editor);
             left &= left - 1) {
            uint32_t held = now->held.items[now->cursor];
            if (edges_of(editor_held_before(editor), held, joining) & left & -left)
                changed |= flip_stretch(editor, left & -left, joining);
        }
    } while (editor_advance(editor, ticks_to_next_edge(editor, joining)));
    return changed;
}

/* A whole button that the route never needed goes in one try. */
static void drop_buttons(route_editor *editor) {
    editor_rewind(editor);
    for (uint32_t left = editor->stepper->buttons; left; left &= left - 1) {
        inputs patch = {0};
        bool allowed = true, used = false;
        for (uint32_t tick = 0; tick < editor_end(editor); tick++) {
            uint32_t held = editor->now.held.items[tick] & ~(left & -left);
            used |= held != editor->now.held.items[tick];
            allowed &= stepper_allows(editor->stepper, held);
            inputs_add(&patch, held, 1);
        }
        if (used && allowed) editor_try(editor, &patch, editor_end(editor));
        LIST_FREE(&patch);
    }
}

/* Lets the stepper go on until `last_tick`. */
static void allow(struct stepper *stepper, uint64_t last_tick) {
    stepper->halt = HALT_NONE;
    stepper->last_tick = last_tick;
}

static void shorten_within(struct stepper *stepper, goal_predicate wanted, shorten_scope scope,
                           uint64_t allowance, inputs *route) {
    uint64_t last_tick = stepper->last_tick, began = target_ticks(stepper->target);
    if (allowance > stepper_ticks_left(stepper)) allowance = stepper_ticks_left(stepper);
    route_editor edited;
    if (editor_open(&edited, stepper, wanted, route)) {
        /* Enough is held back to verify the last edits. */
        uint64_t end = began + allowance, length = editor_end(&edited);
        uint64_t for_edits = allowance > 2 * length ? allowance - 2 * length : 0;
        uint64_t for_detours = for_edits - for_edits / PRESSES_DIVISOR;
        allow(stepper, began + length + for_detours);
        drop_buttons(&edited);
        for (int pass = 0; scope == SHORTEN_ALL && pass < MOST_PASSES; pass++) {
            uint32_t before = editor_end(&edited);
            cut_detours(&edited);
            if (stepper->halt) break;
            editor_rewind(&edited);
            bool half_spent = stepper_ticks_left(stepper) < for_detours / 2;
            if (half_spent || editor_end(&edited) > before - before / LEAST_GAIN_DIVISOR) break;
        }
        allow(stepper, end);
        editor_rewind(&edited);
        allow(stepper, end - editor_end(&edited));
        uint32_t joining =
            scope == SHORTEN_ALL ? UINT32_MAX : stepper_ticks_in(stepper, close_seconds);
        edited.patience = stepper_ticks_in(stepper, press_patience_seconds);
        if (scope == SHORTEN_PRESSES) flip_presses(&edited, 0);
        for (int pass = 0; flip_presses(&edited, pass < JOINING_PASSES ? joining : 0);) pass++;
        allow(stepper, end);
    }
    editor_close(&edited, route);
    stepper->last_tick = last_tick;
}

void shorten(struct stepper *stepper, goal_predicate wanted, shorten_scope scope, inputs *route) {
    shorten_within(stepper, wanted, scope,
                   LEAST_ALLOWANCE + ALLOWANCE_PER_TICK * inputs_ticks(route), route);
}

void shorten_found(struct stepper *stepper, shorten_scope scope, inputs *route) {
    uint64_t length = inputs_ticks(route) - checkpoint_depth(&stepper->start);
    uint64_t allowance = (target_ticks(stepper->target) - stepper->first_tick) / FINDING_DIVISOR;
    if (allowance > FOUND_ALLOWANCE_PER_TICK * length)
        allowance = FOUND_ALLOWANCE_PER_TICK * length;
    const target_costs *costs = &target_traits(stepper->target)->costs;
    uint64_t unnoticed = budget_count(unnoticed_seconds, costs->tick);
    if (allowance < unnoticed) allowance = unnoticed;
    if (allowance >= LEAST_PER_TICK * length)
        shorten_within(stepper, stepper->options.goal, scope, allowance, route);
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
