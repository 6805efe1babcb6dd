#include "checks/coverage/transitions.h"

#include <math.h>

#include "checks/coverage/trials.h"

enum {
    TELEPORT_SPEEDS = 8, /* a teleport is this many typical moves in a tick, */
    TELEPORT_SIZES = 2,  /* and this many player sizes */
    MOST_ALIKE = 32,
    MOST_OF_A_KIND = 512,
    MOST_SHARES = 4, /* a transition may have this part of the ticks, however many are waiting */
    DOUBTFUL_DIVISOR = 8 /* this part of the ticks may go on false leads */
};

static const double frozen_seconds = 0.25, cutscene_seconds = 1;

static uint64_t region_of(const struct stepper *stepper, const pose *at) {
    return state_key(stepper, at,
                     (resolution){.x = 1.0 / TRANSITION_REGION, .y = 1.0 / TRANSITION_REGION});
}

bool transition_teleports(const struct stepper *stepper) {
    double dx = fabsf(stepper->now.dx), dy = fabsf(stepper->now.dy);
    return (dx > TELEPORT_SPEEDS * stepper->speed_x && dx > TELEPORT_SIZES * stepper->unit_x) ||
           (dy > TELEPORT_SPEEDS * stepper->speed_y && dy > TELEPORT_SIZES * stepper->unit_y);
}

static bool has_pause(const struct stepper *stepper, const transition *one) {
    return one->ignored & stepper->pause_buttons;
}

/* A game can be paused anywhere, and that blurs the ticks of any other transition. So those with a
 * pause in them are classes of their own, and only one of each is kept. */
static void note(transitions *all, const struct stepper *stepper, transition_kind kind,
                 uint64_t class, uint32_t still) {
    transition added = {kind, .still = still, .ignored = stepper->before.ignored,
                        .teleports = transition_teleports(stepper)};
    bool paused = has_pause(stepper, &added);
    uint32_t *count = table_put(&all->classes, hash_add(0, kind), NULL);
    class = hash_add(hash_add(1 + paused, kind), class);
    uint64_t place = hash_add(class, region_of(stepper, &stepper->before));
    if (*count == MOST_OF_A_KIND || table_find(&all->places, place)) return;
    const uint32_t *alike = table_find(&all->classes, class);
    if (alike && (paused || *alike == MOST_ALIKE)) return;
    ++*count;
    table_add(&all->places, place);
    added.alike = (*table_put(&all->classes, class, NULL))++;
    target_inputs(stepper->target, &added.way);
    LIST_PUSH(&all->seen, added);
}

/* Whether the player hung in the air, or is now moved by buttons that were held in vain. That may
 * be a false lead, such as left and right together, and is tested later. */
static bool may_have_been_frozen(const struct stepper *stepper) {
    const pose *before = &stepper->before;
    return before->still >= frozen_seconds * stepper->tick_hz &&
           (!before->grounded || (stepper->held && !(stepper->held & ~before->ignored)));
}

/* If a steady walk has just ended that no one button explains, its length; or else 0. That may be a
 * cutscene, or a false lead such as a ferry. */
static uint32_t may_have_been_led(steady_walk *walk, const struct stepper *stepper) {
    const pose *now = &stepper->now, *before = &stepper->before;
    steady_walk was = walk->x == before->x ? *walk : (steady_walk){0};
    if (now->grounded && now->dx != 0 && fabsf(now->dx - before->dx) < fabsf(now->dx) / 100) {
        *walk = (steady_walk){now->x, was.ticks + 1,
                              was.ticks ? was.always_held & stepper->held : stepper->held,
                              was.ever_held | stepper->held};
        return 0;
    }
    walk->ticks = walk->ever_held = 0;
    bool led = was.ticks >= frozen_seconds * stepper->tick_hz && was.ever_held && !was.always_held;
    return led && !(stepper->held & stepper->pause_buttons) ? was.ticks : 0;
}

void transitions_watch(transitions *all, const struct stepper *stepper) {
    const pose *now = &stepper->now, *before = &stepper->before;
    if (now->tainted || now->dead || stepper->view->status != FH_PLAYING) return;
    uint32_t led = may_have_been_led(&all->walk, stepper), still = before->still;
    if (before->dead) {
        note(all, stepper, TRANSITION_MODE, 0, still);
    } else if (now->room != before->room || transition_teleports(stepper)) {
        pose exit_column = {.x = now->x, .room = now->room};
        note(all, stepper, TRANSITION_DOOR, region_of(stepper, &exit_column), still);
    } else if (now->mode != before->mode) {
        note(all, stepper, TRANSITION_MODE, now->mode ^ before->mode, still);
    } else if (!now->still && may_have_been_frozen(stepper)) {
        bool one_input =
            before->ignored == stepper->held && !(stepper->held & stepper->pause_buttons);
        note(all, stepper, TRANSITION_FREEZE, hash_add(before->grounded, one_input), still);
    } else if (led) {
        note(all, stepper, TRANSITION_FREEZE, 0, led);
    }
}

bool transitions_have_door(const transitions *all) {
    for (size_t i = 0; i < all->seen.count; i++)
        if (all->seen.items[i].kind == TRANSITION_DOOR) return true;
    return false;
}

void transitions_free(transitions *all) {
    for (size_t i = 0; i < all->seen.count; i++) LIST_FREE(&all->seen.items[i].way);
    LIST_FREE(&all->seen);
    table_free(&all->places);
    table_free(&all->classes);
}

/* One of each class goes before a second of any, doors before the rest, and the freezes that are
 * likeliest to be cutscenes before other freezes. */
static bool goes_before(const struct stepper *stepper, const transition *a, const transition *b) {
    if (a->alike != b->alike) return a->alike < b->alike;
    if (a->kind != b->kind) return a->kind < b->kind;
    if (has_pause(stepper, a) != has_pause(stepper, b)) return has_pause(stepper, b);
    return a->kind == TRANSITION_FREEZE && a->still > b->still;
}

/* NULL if none is left. The pointer dies with the next step. */
static transition *choose(transitions *all, const struct stepper *stepper, const uint64_t *left,
                          size_t *waiting) {
    transition *best = NULL;
    *waiting = 0;
    for (size_t i = 0; i < all->seen.count; i++) {
        transition *one = &all->seen.items[i];
        if (one->tried || 2 * inputs_ticks(&one->way) > left[one->kind]) continue;
        *waiting += one->kind == TRANSITION_DOOR && !one->alike && !has_pause(stepper, one);
        if (!best || goes_before(stepper, one, best)) best = one;
    }
    return best;
}

void transitions_try(transitions *all, struct explorer *explorer, const controls *buttons,
                     const inputs *route, uint64_t ticks, uint64_t minor_ticks) {
    const struct stepper *stepper = &explorer->stepper;
    uint64_t doubtful_ticks = ticks / DOUBTFUL_DIVISOR;
    while (!stepper->halt) {
        minor_ticks = minor_ticks < ticks ? minor_ticks : ticks;
        /* A freeze is suspect, so no more are tried once false ones have had their ticks. */
        const uint64_t left[] = {ticks, minor_ticks,
                                 doubtful_ticks < ticks ? doubtful_ticks : ticks};
        size_t waiting;
        transition *next = choose(all, stepper, left, &waiting);
        if (!next) return;
        next->tried = true;
        transition_kind kind = next->kind;
        uint64_t began = target_ticks(stepper->target);
        uint64_t shares = waiting < 1 ? 1 : waiting < MOST_SHARES ? waiting : MOST_SHARES;
        if (kind == TRANSITION_FREEZE)
            shares = has_pause(stepper, next) || next->still < cutscene_seconds * stepper->tick_hz
                         ? MOST_SHARES
                         : 2;
        uint64_t share = kind == TRANSITION_MODE ? minor_ticks / 2 : ticks / shares;
        bool real = trials_run(explorer, buttons, *next, route, share + inputs_ticks(&next->way));
        all->tried += real;
        all->doors_tried += real && kind == TRANSITION_DOOR;
        uint64_t spent = target_ticks(stepper->target) - began;
        ticks -= spent < ticks ? spent : ticks;
        if (kind == TRANSITION_MODE) minor_ticks -= spent < minor_ticks ? spent : minor_ticks;
        if (!real) doubtful_ticks -= spent < doubtful_ticks ? spent : doubtful_ticks;
    }
}
