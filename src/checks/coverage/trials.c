#include "checks/coverage/trials.h"

#include <math.h>

#include "search/core/rollout.h"

enum {
    NEAR_DOOR = 64, /* player sizes */
    MOST_ANCHORS = 3,
    MOST_OFFSET = 3,    /* ticks before and after an anchor */
    MOST_INPUTS = 128,  /* in a pass; the first hold the fewest buttons */
    CONTROL_TICKS = 12, /* in which an input must show, for the player to be in control */
    ROLLOUTS = 6,       /* from each new outcome */
    FIRST_PASSES = 14,  /* over the inputs, for which a transition's ticks should last */
    PROBE_TICKS = 4     /* in which a player who is free to walk will move */
};

static const double lead_in_seconds = 4, blocked_seconds = 0.25;
static const double settle_seconds = 0.5, play_on_seconds = 10, patience_seconds = 1;
static const double longest_linger_seconds = 3;

/* Ticks are counted from the level's start. */
typedef struct trials {
    struct explorer *explorer;
    struct stepper *stepper;
    const controls *buttons;
    transition of;
    uint64_t last_tick; /* the target_ticks at which to stop */

    uint32_t first, end; /* the ticks of the way that may belong to the transition */
    checkpoint base;     /* before `first` */
    LIST(pose) poses;    /* after each of them */

    uint32_t linger; /* ticks for which a trial waits for delayed harm */
    table outcomes;
    inputs onward; /* from the end: the level's route, or else the play that got farthest */
    double onward_distance;
} trials;

static bool has_time(const trials *self) {
    return !self->stepper->halt && target_ticks(self->stepper->target) < self->last_tick;
}

static uint32_t held_on(const inputs *way, uint32_t tick) {
    size_t i = 0;
    for (; i + 1 < way->count && tick >= way->items[i].ticks; i++) tick -= way->items[i].ticks;
    return way->items[i].held;
}

/* Takes the stepper to just before `tick`. */
static bool go_to(trials *self, uint32_t tick) {
    return stepper_restore(self->stepper, &self->base) &&
           stepper_play_slice(self->stepper, &self->of.way, checkpoint_depth(&self->base), tick);
}

static bool make_base(trials *self) {
    struct stepper *stepper = self->stepper;
    if (!stepper_restore(stepper, &stepper->start) ||
        !stepper_play_slice(stepper, &self->of.way, 0, self->first))
        return false;
    self->base = stepper_save(stepper);
    return true;
}

static bool record_way(trials *self) {
    struct stepper *stepper = self->stepper;
    self->poses.count = 0;
    if (!stepper_restore(stepper, &self->base)) return false;
    for (uint32_t tick = self->first; tick < self->end; tick++) {
        if (!stepper_step(stepper, held_on(&self->of.way, tick))) return false;
        LIST_PUSH(&self->poses, stepper->now);
    }
    return true;
}

/* Whether holding `held` from `from` until `end` takes the player off the recorded way. */
static bool departs(trials *self, const checkpoint *from, uint32_t held, uint32_t end) {
    struct stepper *stepper = self->stepper;
    stepper_restore(stepper, from);
    for (uint32_t tick = checkpoint_depth(from); tick < end; tick++) {
        const pose *was = &self->poses.items[tick - self->first], *now = &stepper->now;
        if (!stepper_step(stepper, held) || now->x != was->x || now->height != was->height ||
            now->room != was->room || now->mode != was->mode)
            return true;
    }
    return false;
}

/* Whether the input on `tick`, or after it, still decides what happens. */
static bool has_control(trials *self, uint32_t tick) {
    struct stepper *stepper = self->stepper;
    if (!go_to(self, tick)) return true;
    checkpoint here = stepper_save(stepper);
    uint32_t end = self->end - (self->of.kind == TRANSITION_FREEZE); /* that tick is the player's */
    uint32_t soon = tick + CONTROL_TICKS < end ? tick + CONTROL_TICKS : end;
    bool decides = false;
    for (uint32_t left = stepper->buttons; left && !decides; left &= left - 1)
        decides = departs(self, &here, stepper_legal(stepper, left & -left), soon);
    decides = decides || departs(self, &here, stepper->options.masks[0], end);
    stepper_release(stepper, &here);
    return decides;
}

/* By bisection. */
static uint32_t last_controlled_tick(trials *self) {
    uint32_t low = self->first, high = self->end;
    while (high - low > 1 && has_time(self)) {
        uint32_t middle = low + (high - low) / 2;
        *(has_control(self, middle) ? &low : &high) = middle;
    }
    return low;
}

/* Whether the way still leads through its door with `button` let go from `tick` on. If so, that
 * becomes the way. */
static bool drop_button(trials *self, uint32_t tick, uint32_t button) {
    struct stepper *stepper = self->stepper;
    const pose *out = &LIST_LAST(&self->poses), *now = &stepper->now;
    inputs way = {0};
    inputs_add_slice(&way, &self->of.way, 0, tick);
    bool through = false, playing = go_to(self, tick);
    for (; playing && !through && tick < self->end + CONTROL_TICKS; tick++) {
        uint32_t held = stepper_legal(stepper, held_on(&self->of.way, tick) & ~button);
        inputs_add(&way, held, 1);
        playing = stepper_step(stepper, held);
        through =
            playing && transition_teleports(stepper) && now->room == out->room &&
            stepper_apart(stepper, now->x - out->x, now->height - out->height) < TRANSITION_REGION;
    }
    if (through) {
        inputs_copy(&self->of.way, &way);
        self->end = tick;
    }
    LIST_FREE(&way);
    return through;
}

/* Random play enters a door with many buttons down, and a game that misses their release in its
 * cutscene then ignores them in every trial. So the way is rid of those that it does not need. */
static bool simplify_way(trials *self) {
    uint32_t lost = last_controlled_tick(self);
    uint32_t from = lost > self->first + CONTROL_TICKS ? lost - CONTROL_TICKS : self->first;
    for (uint32_t left = self->stepper->buttons; left && has_time(self); left &= left - 1)
        if (drop_button(self, from, left & -left) && !record_way(self)) return false;
    return true;
}

/* One button may end a pause. If more than one moves the player, or one for walking does, it was
 * only a wall. */
static bool was_frozen(trials *self) {
    struct stepper *stepper = self->stepper;
    uint32_t tick = self->end - 1 - CONTROL_TICKS, movers = 0;
    if (self->end <= self->first + CONTROL_TICKS || !go_to(self, tick)) return false;
    checkpoint here = stepper_save(stepper);
    for (uint32_t left = stepper->buttons; left; left &= left - 1)
        if (departs(self, &here, stepper_legal(stepper, left & -left), self->end - 1 - MOST_OFFSET))
            movers |= left & -left;
    stepper_release(stepper, &here);
    return !(movers & (movers - 1)) &&
           !(movers & (self->buttons->walk[0] | self->buttons->walk[1]));
}

/* Holds `held` until that gets no farther, and presses `jump` afresh at each landing. Unlike a
 * rollout, this goes on over known ground and out of the mapped world. */
static void hold_on(trials *self, const checkpoint *from, uint32_t held, uint32_t jump) {
    struct stepper *stepper = self->stepper;
    const pose *now = &stepper->now;
    uint32_t most = stepper_ticks_in(stepper, play_on_seconds), both = held | jump;
    uint32_t patience = stepper_ticks_in(stepper, jump ? patience_seconds : blocked_seconds);
    double distance = 0;
    inputs played = {0};
    explorer_restore(self->explorer, from);
    for (uint32_t tick = 0, blocked = 0, last = 0; tick < most; tick++) {
        last = now->grounded && last == both ? held : both;
        inputs_add(&played, last, 1);
        if (explorer_step(self->explorer, last) == STEP_ENDED) break;
        distance += fmin(fabsf(now->dx) / stepper->unit_x, 1);
        blocked = now->dx != 0 ? 0 : blocked + 1;
        if (blocked > patience && (now->grounded || blocked > 4 * patience)) break;
    }
    if (distance > self->onward_distance) {
        self->onward_distance = distance;
        inputs_copy(&self->onward, &played);
    }
    LIST_FREE(&played);
}

static void hop_on(trials *self, const checkpoint *from, uint32_t held) {
    for (uint32_t jumps = self->buttons->jumps; jumps; jumps &= jumps - 1)
        if (stepper_allows(self->stepper, held) &&
            stepper_allows(self->stepper, held | (jumps & -jumps)))
            hold_on(self, from, held, jumps & -jumps);
}

/* Walks and hops each way, and then explores whatever new ground this outcome has led to. */
static void play_on(trials *self, const checkpoint *here) {
    struct explorer *explorer = self->explorer;
    struct stepper *stepper = self->stepper;
    size_t known_elites = explorer->archive.elites.count;
    for (uint32_t left = stepper->buttons; left && has_time(self); left &= left - 1) {
        uint32_t button = left & -left;
        if (!stepper_allows(stepper, button) || button & stepper->pause_buttons) continue;
        hold_on(self, here, button, 0);
        if (button != self->buttons->walk[0] && button != self->buttons->walk[1]) continue;
        hop_on(self, here, button);
        for (uint32_t quiet = self->buttons->quiet; quiet; quiet &= quiet - 1)
            hop_on(self, here, button | (quiet & -quiet)); /* it may be for running */
    }
    size_t cells = explorer->archive.cells.count;
    for (unsigned stale = 0; stale < ROLLOUTS && has_time(self); stale++) {
        uint32_t added = (uint32_t)(explorer->archive.elites.count - known_elites);
        if (!added) break;
        size_t any = known_elites + rng_below(&stepper->random, added);
        explorer_restore(explorer, stale ? &explorer->archive.elites.items[any].at : here);
        rollout(explorer, rng_next(&stepper->random), stepper_ticks_in(stepper, patience_seconds));
        if (explorer->archive.cells.count > cells + ROLLOUTS && stale) stale--;
        cells = explorer->archive.cells.count;
    }
}

/* False if a trial has only missed the door: it is then nearer to the way in than the way out. */
static bool went_through(const trials *self) {
    if (self->of.kind != TRANSITION_DOOR || self->poses.count < 2) return true;
    const pose *now = &self->stepper->now, *out = &LIST_LAST(&self->poses), *in = out - 1;
    if (now->room != in->room || out->room != in->room) return now->room != in->room;
    return stepper_apart(self->stepper, now->x - in->x, now->height - in->height) >
           fmin(stepper_apart(self->stepper, now->x - out->x, now->height - out->height),
                NEAR_DOOR);
}

typedef enum trial_style {
    TRIAL_TAP, /* the input for one tick, in place of the way's */
    TRIAL_HOLD /* from there on, until the player has control again */
} trial_style;

/* If the player cannot walk, a trial may have left the game paused, and the transition `behind`
 * ticks from its end. False if the run has ended. */
static bool resume(trials *self, uint32_t behind) {
    struct stepper *stepper = self->stepper;
    uint32_t pauses = stepper->pause_buttons, idle = stepper->options.masks[0];
    for (int right = 0; right < 2; right++) {
        if (!pauses || stepper->now.still < PROBE_TICKS) return true;
        if (!stepper_hold(stepper, stepper_legal(stepper, self->buttons->walk[right]), PROBE_TICKS))
            return false;
    }
    return stepper->now.still < PROBE_TICKS ||
           (stepper_step(stepper, stepper_legal(stepper, pauses & -pauses)) &&
            stepper_hold(stepper, idle, behind));
}

/* Plays on from here if no trial has ended so before. What is held after the transition differs by
 * trial, so outcomes are told apart coarsely, and by place only after a teleport. */
static void follow_outcome(trials *self) {
    struct stepper *stepper = self->stepper;
    const pose *now = &stepper->now;
    resolution coarse = {.x = 1.0 / TRANSITION_REGION, .y = 1, .parts = KEY_MODE};
    uint64_t outcome =
        self->of.teleports ? state_key(stepper, now, coarse) : hash_add(now->mode, now->room);
    if (!went_through(self) || !table_add(&self->outcomes, outcome)) return;
    checkpoint here = stepper_save(stepper);
    play_on(self, &here);
    stepper_restore(stepper, &here);
    stepper_release(stepper, &here);
}

static void try_input(trials *self, const checkpoint *from, uint32_t held, trial_style style,
                      bool goes_onward) {
    struct explorer *explorer = self->explorer;
    struct stepper *stepper = self->stepper;
    uint32_t tick = checkpoint_depth(from), idle = stepper->options.masks[0];
    uint32_t end = self->end > tick ? self->end : tick + 1;
    uint32_t behind = end - tick;
    if (!stepper_restore(stepper, from) || !stepper_step(stepper, held)) return;
    while (++tick < end)
        if (!stepper_step(stepper, style == TRIAL_HOLD ? held : held_on(&self->of.way, tick)))
            return;
    checkpoint after = stepper_save(stepper);
    uint32_t settle = stepper_ticks_in(stepper, settle_seconds);
    bool playing = stepper_hold(stepper, style == TRIAL_HOLD ? held : idle, settle);
    if (playing && (held | stepper->now.ignored) & stepper->pause_buttons) {
        playing = resume(self, behind);
        stepper_release(stepper, &after);
        after = playing ? stepper_save(stepper) : (checkpoint){0};
    }
    if (playing) follow_outcome(self);
    bool through = went_through(self);
    if (playing && through && !goes_onward) stepper_hold(stepper, idle, self->linger);
    /* The view may not show what went wrong, so in the end every trial plays on. */
    if (goes_onward && through && after.state && explorer_restore(explorer, &after))
        explorer_play(explorer, &self->onward);
    stepper_release(stepper, &after);
}

static void try_inputs_here(trials *self, trial_style style, bool goes_onward) {
    struct stepper *stepper = self->stepper;
    checkpoint from = stepper_save(stepper);
    size_t count = stepper->options.mask_count;
    for (size_t i = 0; i < count && i < MOST_INPUTS && has_time(self); i++) {
        bool sampled = count > MOST_INPUTS && i >= MOST_INPUTS / 2;
        try_input(self, &from, sampled ? stepper_any_input(stepper) : stepper->options.masks[i],
                  style, goes_onward);
    }
    stepper_release(stepper, &from);
}

/* Like go_to, for a tick that may be out of reach, or past the end. */
static bool begin_trials(trials *self, int64_t tick) {
    if (tick < checkpoint_depth(&self->base) || !has_time(self)) return false;
    uint32_t beyond = tick > self->end ? (uint32_t)tick - self->end : 0;
    return go_to(self, (uint32_t)tick) &&
           stepper_hold(self->stepper, LIST_LAST(&self->of.way).held, beyond);
}

static void try_inputs_on(trials *self, int64_t tick, trial_style style, bool goes_onward) {
    if (begin_trials(self, tick)) try_inputs_here(self, style, goes_onward);
}

/* The way's own input with one button changed. These are few, so all can play on. */
static void try_slips(trials *self, int64_t tick) {
    struct stepper *stepper = self->stepper;
    if (!begin_trials(self, tick)) return;
    checkpoint from = stepper_save(stepper);
    for (uint32_t left = stepper->buttons; left && has_time(self); left &= left - 1) {
        uint32_t held = held_on(&self->of.way, (uint32_t)tick) ^ (left & -left);
        if (stepper_allows(stepper, held)) try_input(self, &from, held, TRIAL_TAP, true);
    }
    stepper_release(stepper, &from);
}

/* A button that the way holds already cannot be pressed, so all are let go on the tick before. */
static void try_fresh_presses(trials *self, int64_t tick, bool goes_onward) {
    if (tick <= checkpoint_depth(&self->base) || tick > self->end || !has_time(self)) return;
    uint32_t before = (uint32_t)tick - 1, idle = self->stepper->options.masks[0];
    if (held_on(&self->of.way, before) != idle && go_to(self, before) &&
        stepper_step(self->stepper, idle))
        try_inputs_here(self, TRIAL_HOLD, goes_onward);
}

/* An input that moves the player enters a narrow door from one side only, which may not be the
 * way's. So the player is first nudged by each button. */
static void try_other_approaches(trials *self, uint32_t tick, uint32_t ticks) {
    struct stepper *stepper = self->stepper;
    for (uint32_t left = stepper->buttons; left && has_time(self); left &= left - 1) {
        if (!go_to(self, tick)) return;
        double x = stepper->now.x;
        if (stepper_hold(stepper, stepper_legal(stepper, left & -left), ticks) &&
            stepper->now.x != x)
            try_inputs_here(self, TRIAL_HOLD, false);
    }
}

/* One that is next to another adds little, since trials surround each. */
static void add_anchor(uint32_t *anchors, size_t *count, uint32_t tick) {
    for (size_t i = 0; i < *count; i++)
        if (anchors[i] + 1 >= tick && anchors[i] <= tick + 1) return;
    anchors[(*count)++] = tick;
}

/* 0, 1, -1, 2, -2... */
static int64_t offset_for(int turn) {
    return turn % 2 ? (turn + 1) / 2 : -turn / 2;
}

/* The likeliest trials come first, since a slow game has time for few. */
static void try_around(trials *self) {
    uint32_t anchors[MOST_ANCHORS], last = self->end - 1;
    size_t count = 0;
    bool is_door = self->of.kind == TRANSITION_DOOR;
    add_anchor(anchors, &count, last_controlled_tick(self));
    if (self->of.kind == TRANSITION_FREEZE && last > self->first + self->of.still)
        add_anchor(anchors, &count, last - self->of.still); /* where a pause began */
    /* The last tick of a freeze's way is the player's again. */
    add_anchor(anchors, &count, last - (self->of.kind == TRANSITION_FREEZE));

    uint32_t earliest = last;
    for (size_t i = 0; i < count; i++) earliest = anchors[i] < earliest ? anchors[i] : earliest;
    if (earliest > self->first + MOST_OFFSET && go_to(self, earliest - MOST_OFFSET)) {
        stepper_release(self->stepper, &self->base);
        self->base = stepper_save(self->stepper);
    }
    try_inputs_on(self, anchors[0], TRIAL_HOLD, false);
    for (int turn = 0; turn <= 2; turn++)
        for (size_t i = 0; i < count; i++) try_slips(self, anchors[i] + offset_for(turn));
    for (int turn = 0; turn <= 2; turn++) {
        for (size_t i = 0; i < count; i++) {
            if (turn || i) try_inputs_on(self, anchors[i] + offset_for(turn), TRIAL_HOLD, false);
            if (!is_door || !turn) try_fresh_presses(self, anchors[i] + offset_for(turn), false);
        }
    }
    for (uint32_t by = 1; by <= MOST_OFFSET && self->of.kind != TRANSITION_FREEZE; by++)
        try_other_approaches(self, anchors[0], by);
    for (int turn = 1; turn <= 2 && is_door; turn++)
        for (size_t i = 0; i < count; i++)
            try_fresh_presses(self, anchors[i] + offset_for(turn), false);
    for (int turn = 0; turn <= 2 * MOST_OFFSET; turn++) {
        for (size_t i = 0; i < count; i++) {
            try_inputs_on(self, anchors[i] + offset_for(turn), TRIAL_TAP, true);
            try_inputs_on(self, anchors[i] + offset_for(turn), TRIAL_HOLD, true);
            try_fresh_presses(self, anchors[i] + offset_for(turn), true);
        }
        if (!turn && last - earliest > MOST_OFFSET) /* the middle of a cutscene */
            try_inputs_on(self, earliest + (last - earliest) / 2, TRIAL_TAP, true);
    }
}

/* If the level's route goes this way, the rest of it is the way to play on. */
static void take_route_onward(trials *self, const inputs *route) {
    input_cursor at = inputs_begin(route);
    for (input_cursor way = inputs_begin(&self->of.way); inputs_next(&way);)
        if (!inputs_next(&at) || at.held != way.held) return;
    inputs_add_slice(&self->onward, route, self->end,
                     self->end + stepper_ticks_in(self->stepper, play_on_seconds));
    self->onward_distance = INFINITY;
}

bool trials_run(struct explorer *explorer, const controls *buttons, transition of,
                const inputs *route, uint64_t ticks) {
    struct stepper *stepper = &explorer->stepper;
    trials self = {explorer,
                   stepper,
                   buttons,
                   of,
                   target_ticks(stepper->target) + ticks,
                   .end = (uint32_t)inputs_ticks(&of.way)};
    uint32_t span = of.kind == TRANSITION_MODE
                        ? of.still + CONTROL_TICKS
                        : of.still + stepper_ticks_in(stepper, lead_in_seconds);
    double per_trial = (double)ticks / FIRST_PASSES / (double)stepper->options.mask_count;
    self.linger = (uint32_t)fmin(fmax(per_trial - of.still, 0),
                                 stepper_ticks_in(stepper, longest_linger_seconds));
    self.first = self.end > span ? self.end - span : 0;
    self.of.way = (inputs){0};
    inputs_copy(&self.of.way, &of.way);
    bool real = make_base(&self) && record_way(&self) &&
                (of.kind != TRANSITION_FREEZE || was_frozen(&self));
    if (real) {
        take_route_onward(&self, route);
        if (!of.teleports || simplify_way(&self)) try_around(&self);
    }
    LIST_FREE(&self.of.way);
    stepper_release(stepper, &self.base);
    LIST_FREE(&self.poses);
    LIST_FREE(&self.onward);
    table_free(&self.outcomes);
    return real;
}
