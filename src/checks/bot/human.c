/* The human bot. It keeps two states: the real one, and the one that it believes in, which has
 * every slip that it has had time to see, and otherwise what it meant to do. It plans from the
 * second. Each change is timed from the one before, so one press has one error and not a sum. */
#include <math.h>
#include <string.h>

#include "checks/bot/plan.h"

/* A change that the bot has made, but not yet seen. */
typedef struct unseen {
    player_state after;
    uint32_t meant; /* the ticks that the step before it should have lasted */
    bool slipped;
} unseen;

typedef struct human {
    player *bot;
    planner planner;
    course_detail detail;
    uint32_t most_detours; /* in a run */

    /* Of one run. */
    noise *errors; /* NULL: it makes none */
    player_state real, belief;
    LIST(unseen) unseen;
    plan moves;
    uint32_t waypoint, earliest; /* as in a subgoal */
    uint32_t setbacks;           /* since it last got farther than before, or took a detour */
    uint32_t blanks;   /* those of them at which it arrived as planned, and had no way on */
    uint32_t farthest; /* waypoint */
    uint32_t detours, reused;
    bool unplanned; /* as in a bot_run, if it gave up now */
} human;

static bool replan(human *self, bool resting) {
    if (self->belief.status != FH_PLAYING) {
        self->moves.score = 0;
        return false;
    }
    subgoal goal = subgoal_make(self->bot, &self->belief, self->waypoint, self->earliest);
    goal.committed =
        self->moves.steps.count && self->moves.hop_began >= self->belief.tick + self->earliest;
    return planner_solve(&self->planner, &goal, resting, &self->moves);
}

static bool plan_for(human *self, uint32_t index, bool resting) {
    self->waypoint = index;
    self->moves.steps.count = 0;
    return replan(self, resting);
}

static void forget_unseen(human *self, size_t count) {
    if (!count) return;
    unseen *all = self->unseen.items;
    for (size_t i = 0; i < count; i++) stepper_release(self->bot->stepper, &all[i].after.at);
    self->unseen.count -= count;
    memmove(all, all + count, self->unseen.count * sizeof *all);
}

/* Plans again if a slip will have been seen before the next thing is due. True if it did. */
static bool notice_slips(human *self) {
    const player *bot = self->bot;
    const plan *moves = &self->moves;
    const unseen *all = self->unseen.items;
    uint64_t due = UINT32_MAX;
    if (moves->score > 0 && !moves->ends_run) due = moves->ticks;
    if (moves->score > 0 && moves->steps.count > 1) due = moves->steps.items[0].ticks;
    size_t seen = 0, slips = 0;
    while (seen < self->unseen.count &&
           all[seen].after.tick + bot->reaction <= self->real.tick + due)
        if (all[seen++].slipped) slips = seen;
    if (slips) {
        /* It believes the changes up to the last slip as they were, and the rest as meant. */
        uint32_t seen_at = all[slips - 1].after.tick + bot->reaction;
        if (seen_at > self->real.tick + self->earliest) self->earliest = seen_at - self->real.tick;
        player_state now = player_restore(bot, &all[slips - 1].after);
        for (size_t i = slips; i < self->unseen.count; i++)
            if (player_hold(bot, &now, all[i].meant)) player_change(bot, &now, all[i].after.held);
        player_save(bot, &self->belief, &now);
    }
    forget_unseen(self, seen);
    /* With no plan, it is still in a jump that it could not correct. */
    if (slips && moves->score > 0) replan(self, false);
    return slips;
}

/* Plays the first step for `ticks`, and changes to the second. False if the run ended. */
static bool play_step(human *self, player_state *saved, uint32_t ticks) {
    const player *bot = self->bot;
    const plan_step *steps = self->moves.steps.items;
    player_state now = player_restore(bot, saved);
    bool goes_on = player_change(bot, &now, steps[0].held) && player_hold(bot, &now, ticks) &&
                   player_change(bot, &now, steps[1].held);
    player_save(bot, saved, &now);
    return goes_on;
}

static void make_change(human *self) {
    plan *moves = &self->moves;
    plan_step step = moves->steps.items[0];
    uint32_t ticks = step.ticks;
    if (self->errors) {
        double when = (double)ticks + step.offset + self->bot->sigma * noise_normal(self->errors);
        ticks = (uint32_t)fmax(1, floor(when + 0.5));
    }
    play_step(self, &self->belief, step.ticks);
    if (!play_step(self, &self->real, ticks)) return;
    LIST_PUSH(&self->unseen, (unseen){self->real, step.ticks, ticks != step.ticks});
    LIST_LAST(&self->unseen).after.at = checkpoint_share(&self->real.at);
    moves->ticks -= step.ticks < moves->ticks ? step.ticks : moves->ticks;
    memmove(moves->steps.items, moves->steps.items + 1, --moves->steps.count * sizeof step);
    self->earliest = 1;
}

/* Holds `held` for `ticks`, and then for up to `falling` more until the player is on the ground.
 * Nothing may be unseen, since the bot then believes what is real. */
static void coast(human *self, uint32_t held, uint32_t ticks, uint32_t falling) {
    const player *bot = self->bot;
    player_state now = player_restore(bot, &self->real);
    bool goes_on = player_change(bot, &now, held) && player_hold(bot, &now, ticks);
    while (goes_on && !now.grounded && now.tick < self->real.tick + falling)
        goes_on = player_hold(bot, &now, 1);
    uint32_t passed = now.tick - self->real.tick;
    self->earliest = self->earliest > passed ? self->earliest - passed : 1;
    player_save(bot, &self->real, &now);
    player_save(bot, &self->belief, &now);
}

/* The plan has no changes left. False if it was the run's last. */
static bool next_subgoal(human *self) {
    const plan *moves = &self->moves;
    uint32_t held = moves->steps.items[0].held, second = self->bot->second;
    const waypoint *all = self->bot->path.waypoints.items, *end = &all[moves->reached];
    if (!moves->ends_run) {
        if (moves->ticks > second + second / 2 && !self->unseen.count)
            coast(self, held, moves->ticks - second, 0);
        self->blanks += !plan_for(self, moves->reached + 1, false);
    } else if (end->kind == WAYPOINT_GAP && end->first) { /* a detour, to the last ledge */
        coast(self, held, moves->ticks, 0);
        self->real.reached = self->belief.reached = all[0].last - 1;
        plan_for(self, all[0].last, true);
    } else {
        coast(self, held, moves->ticks + 2 * second, 0);
        if (end->kind != WAYPOINT_WIN) return false;
        self->moves.score = 0; /* if play goes on, it has missed */
    }
    return true;
}

static bool rejoin_at(human *self, uint32_t index) {
    const waypoint *point = &self->bot->path.waypoints.items[index];
    if (point->kind != WAYPOINT_GROUND || !waypoint_contains(point, &self->real.at.pose))
        return false;
    if (index != self->real.reached || self->waypoint <= index) self->waypoint = index + 1;
    self->real.reached = self->belief.reached = index;
    return true;
}

/* Picks up a route that passes here: its own if it can, as late as it can without going ahead. */
static bool rejoin(human *self) {
    const course *path = &self->bot->path;
    uint32_t was = self->real.reached;
    for (uint32_t i = was + 1; i-- > path->waypoints.items[was].first;)
        if (rejoin_at(self, i)) return true;
    for (uint32_t i = 0; i < path->waypoints.count; i++)
        if (rejoin_at(self, i)) return true;
    return false;
}

/* Takes up a detour that an earlier run made from about here. What the view does not show may make
 * those useless, so a run does not try many. */
static bool reuse_detour(human *self) {
    if (self->reused == MOST_REUSED_DETOURS) return false;
    const course *path = &self->bot->path;
    const waypoint *all = path->waypoints.items;
    for (uint32_t i = all[self->real.reached].last + 1, tries = 0;
         i < path->waypoints.count && tries < MOST_DETOURS; i = all[i].last + 1) {
        if (!rejoin_at(self, i)) continue;
        if (plan_for(self, i + 1, false)) {
            self->reused++;
            return true;
        }
        tries++;
    }
    return false;
}

static bool is_on_last_ledge(void *context, const fh_view *view) {
    const player *bot = context;
    const waypoint *all = bot->path.waypoints.items;
    pose at = {.x = view->player.x + view->player.w / 2,
               .height = stepper_height_of(bot->stepper, &view->player),
               .mode = view->mode,
               .room = view->room,
               .grounded = view->grounded || !bot->stepper->reports_ground};
    return view->status == FH_PLAYING && waypoint_contains(&all[all[0].last - 1], &at);
}

/* Searches for a new route from here: to the goal, or in a blocked level to the last ledge. If
 * there is one, it is added to the course. */
static verdict find_detour(human *self) {
    player *bot = self->bot;
    struct stepper *stepper = bot->stepper;
    const waypoint *all = bot->path.waypoints.items;
    search_options options = bot->task->search;
    options.stepper.seed = rng_next(&stepper->random);
    options.stepper.budget = (uint64_t)(detour_search_ticks * bot->task->effort);
    if (all[all[0].last].kind == WAYPOINT_GAP)
        options.stepper.goal = (goal_predicate){is_on_last_ledge, bot};
    /* A shorter search might fail where this one would not, which would count as a loss. */
    if (options.stepper.budget > stepper_ticks_left(stepper)) {
        stepper->halt = HALT_BUDGET;
        return VERDICT_BUDGET;
    }
    stepper_restore(stepper, &self->real.at);
    search_result found;
    search_run(stepper->target, &options, &found);
    inputs rest = {0};
    if (found.verdict == VERDICT_FOUND)
        inputs_add_slice(&rest, &found.route, self->real.tick, UINT64_MAX);
    verdict said = found.verdict == VERDICT_FOUND && !rest.count ? VERDICT_STALLED : found.verdict;
    /* Ledges alone have led nowhere, so the way must pass something that the view does not show. */
    course_detail detail = self->blanks >= MOST_BLANKS ? COURSE_TURNS : self->detail;
    if (rest.count)
        self->real.reached = self->belief.reached =
            course_add(&bot->path, stepper, &self->real.at, &rest, detail);
    LIST_FREE(&rest);
    search_result_free(&found);
    return said;
}

/* Plans afresh from where it stands. Only a search that shows a dead end makes the run a loss. */
static bool take_new_detour(human *self) {
    self->unplanned = true;
    for (unsigned failures = 0; failures < MOST_DETOURS && self->detours < self->most_detours;
         failures++) {
        self->detours++;
        verdict said = find_detour(self);
        if (said == VERDICT_EXHAUSTED || said == VERDICT_STALLED) {
            self->unplanned = false;
            return false;
        }
        if (said == VERDICT_FOUND && plan_for(self, self->real.reached + 1, true)) {
            self->blanks = 0;
            return true;
        }
        self->blanks = MOST_BLANKS;
    }
    return false;
}

/* With no plan, it comes down wherever it will, stops, and plans again. False if it gives up. */
static bool recover(human *self) {
    struct stepper *stepper = self->bot->stepper;
    uint32_t falling = stepper_ticks_in(stepper, longest_fall_seconds);
    coast(self, self->real.held, self->earliest, falling);
    if (self->real.reached > self->farthest) {
        self->farthest = self->real.reached;
        self->setbacks = 0;
    }
    if (self->real.status != FH_PLAYING || ++self->setbacks > MOST_SETBACKS) return false;
    bool may_rejoin = self->blanks < MOST_BLANKS; /* else it would go round in circles */
    if (may_rejoin && rejoin(self) && plan_for(self, self->waypoint, false)) return true;
    coast(self, stepper_legal(stepper, 0), stepper_ticks_in(stepper, rest_seconds), 0);
    if (!self->real.grounded) coast(self, self->real.held, self->earliest, falling);
    if (self->real.status != FH_PLAYING) return false;
    if (may_rejoin && rejoin(self) && plan_for(self, self->waypoint, true)) return true;
    if (!reuse_detour(self) && !take_new_detour(self)) return false;
    self->farthest = self->real.reached;
    self->setbacks = 0;
    self->unplanned = false;
    return true;
}

static bot_run play_once(human *self, noise *errors) {
    const player *bot = self->bot;
    self->errors = errors;
    self->setbacks = self->blanks = self->farthest = self->detours = self->reused = 0;
    self->unplanned = false;
    self->earliest = 1;
    player_state now = player_start(bot);
    player_save(bot, &self->real, &now);
    player_save(bot, &self->belief, &now);
    uint64_t longest = MOST_ROUTE_LENGTHS * inputs_ticks(bot->task->route) +
                       stepper_ticks_in(bot->stepper, spare_seconds);
    plan_for(self, 1, false);
    while (self->real.status == FH_PLAYING && self->real.tick < longest && !bot->stepper->halt) {
        if (notice_slips(self)) continue;
        if (self->moves.score > 0 && self->moves.steps.count > 1) {
            make_change(self);
        } else if (!(self->moves.score > 0 ? next_subgoal(self) : recover(self))) {
            break;
        }
    }
    forget_unseen(self, self->unseen.count);
    now = player_restore(bot, &self->real);
    bot_run run = player_finish(bot, &now);
    /* Time that ran out after it had lost its way is the planner's doing too. */
    bool ran_late = now.tick >= longest && self->detours + self->reused > 0;
    run.unplanned = run.end == FH_PLAYING && (self->unplanned || ran_late);
    if (run.end != FH_WON && now.reached == bot->path.waypoints.items[0].last &&
        bot->task->gap.known)
        run.obstacle = bot->task->gap;
    return run;
}

/* Plays with no timing error, and follows the route more closely each time that is not enough. */
static bot_run rehearse(human *self) {
    static const struct {
        course_detail detail;
        uint32_t detours;
    } attempts[] = {{COURSE_LEDGES, 0},
                    {COURSE_TURNS, 0},
                    {COURSE_LEDGES, MOST_DETOURS},
                    {COURSE_TURNS, MOST_DETOURS_REHEARSED},
                    {COURSE_WHOLE, 0}};
    player *bot = self->bot;
    for (size_t i = 0;; i++) {
        self->detail = attempts[i].detail;
        self->most_detours = attempts[i].detours;
        course_add(&bot->path, bot->stepper, &bot->stepper->start, bot->task->route, self->detail);
        bot_run run = play_once(self, NULL);
        bool arrived =
            run.end == FH_WON || bot->path.waypoints.items[self->real.reached].kind == WAYPOINT_GAP;
        if (arrived || self->detail == COURSE_WHOLE || bot->stepper->halt) return run;
        LIST_FREE(&run.played);
        planner_free(&self->planner);
        course_free(&bot->path);
    }
}

void human_play(player *bot, run_list *out) {
    const bot_task *task = bot->task;
    struct stepper *stepper = bot->stepper;
    human self = {.bot = bot, .planner.search_until = UINT64_MAX};
    bot_run flawless = rehearse(&self);
    out->whole_route = self.detail == COURSE_WHOLE;
    self.most_detours = MOST_DETOURS_IN_RUN;

    /* What a run leaves of its allowance for planning is kept for later ones. */
    double per_run =
        allowance_per_run + allowance_per_route_tick * (double)inputs_ticks(task->route);
    uint64_t allowance = (uint64_t)(task->effort * per_run), *until = &self.planner.search_until;
    *until = target_ticks(stepper->target) + RUNS_OF_ADVANCE * allowance;
    for (uint64_t i = 0; i < task->runs && !stepper->halt; i++) {
        uint64_t spent = target_ticks(stepper->target);
        *until = allowance + (spent > *until ? spent : *until);
        if (bot->sigma > 0) {
            LIST_PUSH(&out->runs, play_once(&self, &(noise){.seed = task->seed, .run = i}));
        } else {
            LIST_PUSH(&out->runs, (bot_run){.end = flawless.end,
                                            .obstacle = flawless.obstacle,
                                            .unplanned = flawless.unplanned});
            inputs_copy(&LIST_LAST(&out->runs).played, &flawless.played);
        }
    }
    LIST_FREE(&flawless.played);
    LIST_FREE(&self.moves.steps);
    LIST_FREE(&self.unseen);
    stepper_release(stepper, &self.real.at);
    stepper_release(stepper, &self.belief.at);
    planner_free(&self.planner);
    course_free(&bot->path);
}
