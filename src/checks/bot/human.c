/* The human bot. It keeps two stances: the real one, and the one that it believes in, which has
 * every slip that it has had time to see, and otherwise what it meant to do. It plans from the
 * second. Each change is timed from the one before, so one press has one error and not a sum. */
#include <math.h>
#include <string.h>

#include "checks/bot/planner.h"

enum { MOST_SETBACKS = 24, MOST_DETOURS = 2 };

static const double longest_fall_seconds = 6, rest_seconds = 0.5, spare_seconds = 120;
static const double detour_ticks = 400000; /* at full effort */

/* Ticks of thought for a run, and for each tick of the route, at full effort. What a run leaves is
 * kept for later ones. */
static const double run_thought = 50000, route_thought = 100;
enum { RUNS_IN_HAND = 6 };

/* A change that the bot has made, but not yet seen. */
typedef struct unseen {
    stance after;
    uint32_t meant; /* the ticks that the step before it should have lasted */
    bool slipped;
} unseen;

typedef struct human {
    field on;
    const bot_task *task;
    planner mind;
    course_grain grain;
    uint32_t most_detours; /* in a run */

    /* Of one run. */
    luck draws;
    double sigma;
    stance real, belief;
    LIST(unseen) unseen;
    plan moves;
    uint32_t goal, earliest;
    uint32_t setbacks, detours;
} human;

static bool solve(human *self, bool at_leisure) {
    if (self->belief.status != FH_PLAYING) {
        self->moves.worth = 0;
        return false;
    }
    errand task = errand_make(&self->on, &self->belief, self->goal, self->earliest);
    task.committed =
        self->moves.steps.count && self->moves.hop_began >= self->belief.tick + self->earliest;
    return planner_solve(&self->mind, &task, at_leisure, &self->moves);
}

static bool solve_afresh(human *self, uint32_t goal, bool at_leisure) {
    self->goal = goal;
    self->moves.steps.count = 0;
    return solve(self, at_leisure);
}

static void forget_unseen(human *self, size_t count) {
    if (!count) return;
    for (size_t i = 0; i < count; i++) stance_release(&self->on, &self->unseen.items[i].after);
    self->unseen.count -= count;
    memmove(self->unseen.items, self->unseen.items + count, self->unseen.count * sizeof(unseen));
}

/* Takes the first `count` unseen changes as they really were, and the rest as they were meant. */
static void believe(human *self, size_t count) {
    const unseen *all = self->unseen.items;
    uint32_t seen_at = all[count - 1].after.tick + self->on.reaction;
    if (seen_at > self->real.tick + self->earliest) self->earliest = seen_at - self->real.tick;
    stance now = stance_resume(&self->on, &all[count - 1].after);
    for (size_t i = count; i < self->unseen.count; i++)
        if (stance_hold(&self->on, &now, all[i].meant))
            stance_change(&self->on, &now, all[i].after.held);
    stance_keep(&self->on, &self->belief, &now);
}

/* Plans again if a slip will have been seen before the next thing is due. True if it did. */
static bool notice(human *self) {
    const plan *moves = &self->moves;
    uint64_t due = moves->worth == 0        ? UINT32_MAX
                   : moves->steps.count > 1 ? moves->steps.items[0].ticks
                   : moves->ends_run        ? UINT32_MAX
                                            : moves->ticks;
    size_t count = 0, slips = 0;
    for (; count < self->unseen.count; count++) {
        const unseen *one = &self->unseen.items[count];
        if (one->after.tick + self->on.reaction > self->real.tick + due) break;
        if (one->slipped) slips = count + 1;
    }
    if (slips) believe(self, slips);
    forget_unseen(self, count);
    /* With no plan it is still in the jump that it could not mend. */
    if (slips && moves->worth > 0) solve(self, false);
    return slips;
}

/* Plays the first step for `ticks`, and changes to the second. False if the run ended. */
static bool act(human *self, stance *kept, uint32_t ticks) {
    const field *on = &self->on;
    const plan_step *steps = self->moves.steps.items;
    stance now = stance_resume(on, kept);
    bool goes_on = stance_change(on, &now, steps[0].held) && stance_hold(on, &now, ticks) &&
                   stance_change(on, &now, steps[1].held);
    stance_keep(on, kept, &now);
    return goes_on;
}

static void make_change(human *self) {
    plan *moves = &self->moves;
    plan_step step = moves->steps.items[0];
    double when = (double)step.ticks + step.lean + self->sigma * luck_normal(&self->draws);
    uint32_t ticks = self->sigma > 0 ? (uint32_t)fmax(1, floor(when + 0.5)) : step.ticks;
    act(self, &self->belief, step.ticks);
    if (!act(self, &self->real, ticks)) return;
    unseen made = {self->real, step.ticks, ticks != step.ticks};
    made.after.at = checkpoint_share(&self->real.at);
    LIST_PUSH(&self->unseen, made);
    moves->ticks -= step.ticks < moves->ticks ? step.ticks : moves->ticks;
    memmove(moves->steps.items, moves->steps.items + 1, --moves->steps.count * sizeof step);
    self->earliest = 1;
}

/* For when nothing is unseen. The stepper is at `*now`. */
static void settle_on(human *self, const stance *now) {
    uint32_t passed = now->tick - self->real.tick;
    self->earliest = self->earliest > passed ? self->earliest - passed : 1;
    stance_keep(&self->on, &self->real, now);
    stance_keep(&self->on, &self->belief, now);
}

static void hold_on(human *self, uint32_t held, uint32_t ticks) {
    stance now = stance_resume(&self->on, &self->real);
    if (stance_change(&self->on, &now, held)) stance_hold(&self->on, &now, ticks);
    settle_on(self, &now);
}

/* The plan has no changes left. False if it was the last. */
static bool look_further(human *self) {
    const plan *moves = &self->moves;
    uint32_t held = moves->steps.items[0].held, second = self->on.second;
    const station *all = self->on.way.stations.items, *end = &all[moves->reached];
    if (moves->ends_run && end->kind == STATION_GAP &&
        end->first) { /* a detour, to the last ledge */
        hold_on(self, held, moves->ticks);
        self->real.reached = self->belief.reached = all[0].last - 1;
        solve_afresh(self, all[0].last, true);
        return true;
    }
    if (moves->ends_run) {
        hold_on(self, held, moves->ticks + 2 * second);
        return false;
    }
    if (moves->ticks > second + second / 2 && !self->unseen.count)
        hold_on(self, held, moves->ticks - second);
    solve_afresh(self, moves->reached + 1, false);
    return true;
}

static bool rejoin(human *self, uint32_t index) {
    const station *place = &self->on.way.stations.items[index];
    if (place->kind != STATION_GROUND || !station_holds(place, &self->real.at.pose)) return false;
    if (index != self->real.reached || self->goal <= index) self->goal = index + 1;
    self->real.reached = self->belief.reached = index;
    return true;
}

/* Picks up a route that passes here: its own if it can, as late as it can without going ahead. */
static bool find_bearings(human *self) {
    const course *way = &self->on.way;
    uint32_t was = self->real.reached;
    for (uint32_t i = was + 1; i-- > way->stations.items[was].first;)
        if (rejoin(self, i)) return true;
    for (uint32_t i = 0; i < way->stations.count; i++)
        if (rejoin(self, i)) return true;
    return false;
}

/* Takes up a detour that an earlier run made from about here. */
static bool reuse_detour(human *self) {
    const course *way = &self->on.way;
    uint32_t own = way->stations.items[self->real.reached].first, tries = 0;
    for (uint32_t i = way->stations.items[own].last + 1;
         i < way->stations.count && tries < MOST_DETOURS; i = way->stations.items[i].last + 1) {
        if (!rejoin(self, i)) continue;
        if (solve_afresh(self, i + 1, false)) return true;
        tries++;
    }
    return false;
}

static bool is_at_station(void *context, const fh_view *view) {
    const human *self = context;
    const station *place = &self->on.way.stations.items[self->on.way.stations.items[0].last - 1];
    pose at = {.x = view->player.x + view->player.w / 2,
               .height = stepper_height_of(self->on.stepper, &view->player),
               .mode = view->mode,
               .room = view->room,
               .grounded = view->grounded || !self->on.stepper->reports_ground};
    return view->status == FH_PLAYING && station_holds(place, &at);
}

/* Searches for a new route from here: to the goal, or in a blocked level to the last ledge. */
static bool find_detour(human *self) {
    struct stepper *stepper = self->on.stepper;
    const station *all = self->on.way.stations.items;
    search_options options = self->task->search;
    options.old_route = NULL;
    options.stepper.seed = rng_next(&stepper->random);
    options.stepper.budget = (uint64_t)(detour_ticks * self->task->effort);
    if (all[all[0].last].kind == STATION_GAP)
        options.stepper.goal = (goal_predicate){is_at_station, self};
    stepper_restore(stepper, &self->real.at);
    search_result found;
    search_run(stepper->target, &options, &found);
    inputs rest = {0};
    if (found.verdict == VERDICT_FOUND)
        inputs_add_slice(&rest, &found.route, self->real.tick, UINT64_MAX);
    bool ok = rest.count > 0;
    if (ok) {
        uint32_t first = course_add(&self->on.way, stepper, &self->real.at, &rest, self->grain);
        self->real.reached = self->belief.reached = first;
        self->goal = first + 1;
    }
    LIST_FREE(&rest);
    search_result_free(&found);
    return ok;
}

static void fall(human *self) {
    const field *on = &self->on;
    stance now = stance_resume(on, &self->real);
    uint32_t until = now.tick + stepper_ticks_in(on->stepper, longest_fall_seconds);
    bool goes_on = stance_hold(on, &now, self->earliest);
    while (goes_on && !now.grounded && now.tick < until) goes_on = stance_hold(on, &now, 1);
    settle_on(self, &now);
}

/* With no plan, it comes down wherever it will, stops, and thinks. False if it gives up. */
static bool recover(human *self) {
    fall(self);
    if (self->real.status != FH_PLAYING || ++self->setbacks > MOST_SETBACKS) return false;
    if (find_bearings(self) && solve_afresh(self, self->goal, false)) return true;
    struct stepper *stepper = self->on.stepper;
    hold_on(self, stepper_legal(stepper, 0), stepper_ticks_in(stepper, rest_seconds));
    if (!self->real.grounded) fall(self);
    if (self->real.status != FH_PLAYING) return false;
    if (find_bearings(self) && solve_afresh(self, self->goal, true)) return true;
    if (reuse_detour(self)) return true;
    return self->detours++ < self->most_detours &&
           target_ticks(stepper->target) < self->mind.tires_at && find_detour(self) &&
           solve_afresh(self, self->goal, true);
}

static bool take_turn(human *self) {
    if (notice(self)) return true;
    if (self->moves.worth == 0) return recover(self);
    if (self->moves.steps.count == 1) return look_further(self);
    make_change(self);
    return true;
}

static bot_run play_once(human *self, luck draws, double sigma) {
    const field *on = &self->on;
    self->draws = draws;
    self->sigma = sigma;
    self->setbacks = self->detours = 0;
    self->earliest = 1;
    stance start = stance_start(on);
    stance_keep(on, &self->real, &start);
    stance_keep(on, &self->belief, &start);
    uint64_t longest =
        5 * inputs_ticks(self->task->route) + stepper_ticks_in(on->stepper, spare_seconds);
    solve_afresh(self, 1, false);
    while (self->real.status == FH_PLAYING && self->real.tick < longest && !on->stepper->halt)
        if (!take_turn(self)) break;
    forget_unseen(self, self->unseen.count);
    stance end = stance_resume(on, &self->real);
    bot_run run = stance_ending(on, &end);
    if (run.end != RUN_WON && end.reached == on->way.stations.items[0].last &&
        self->task->gap.known)
        run.obstacle = self->task->gap;
    return run;
}

/* Plays with no timing error, and follows the route more closely each time that is not enough. */
static bot_run rehearse(human *self) {
    struct stepper *stepper = self->on.stepper;
    static const struct {
        course_grain grain;
        uint32_t detours;
    } ways[] = {
        {COURSE_LEDGES, 0}, {COURSE_TURNS, 0}, {COURSE_LEDGES, MOST_DETOURS}, {COURSE_WHOLE, 0}};
    for (size_t way = 0;; way++) {
        self->grain = ways[way].grain;
        self->most_detours = ways[way].detours;
        course_add(&self->on.way, stepper, &stepper->start, self->task->route, self->grain);
        bot_run run = play_once(self, (luck){0}, 0);
        const station *all = self->on.way.stations.items;
        bool got_there = all[self->real.reached].kind == STATION_GAP || run.end == RUN_WON;
        if (got_there || self->grain == COURSE_WHOLE || stepper->halt) return run;
        LIST_FREE(&run.played);
        planner_free(&self->mind);
        course_free(&self->on.way);
    }
}

void human_play(struct stepper *stepper, const bot_task *task, run_list *out) {
    human self = {.on = field_open(stepper, task->bot), .task = task, .mind.effort = task->effort};
    self.mind.tires_at = UINT64_MAX;
    bot_run flawless = rehearse(&self);
    self.most_detours = MOST_DETOURS;
    uint64_t thought =
        (uint64_t)(task->effort *
                   (run_thought + route_thought * (double)inputs_ticks(task->route)));
    self.mind.tires_at = target_ticks(stepper->target) + RUNS_IN_HAND * thought;
    out->by_rote = self.grain == COURSE_WHOLE;
    for (uint64_t i = 0; i < task->runs && !stepper->halt; i++) {
        bot_run run = flawless;
        run.played = (inputs){0};
        if (self.on.sigma > 0) {
            uint64_t now = target_ticks(stepper->target);
            self.mind.tires_at = thought + (now > self.mind.tires_at ? now : self.mind.tires_at);
            run = play_once(&self, (luck){.seed = task->seed, .run = i}, self.on.sigma);
        } else {
            inputs_copy(&run.played, &flawless.played);
        }
        if (stepper->halt) {
            LIST_FREE(&run.played);
        } else {
            LIST_PUSH(&out->runs, run);
        }
    }
    LIST_FREE(&flawless.played);
    LIST_FREE(&self.moves.steps);
    LIST_FREE(&self.unseen);
    stance_release(&self.on, &self.real);
    stance_release(&self.on, &self.belief);
    planner_free(&self.mind);
    course_free(&self.on.way);
}
