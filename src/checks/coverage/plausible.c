#include "checks/coverage/plausible.h"

#include <math.h>
#include <string.h>

#include "checks/coverage/coverage.h"
#include "search/strategy/scheduler.h"

enum {
    ALLOWANCE_DIVISOR = 4, /* for exploring one level */
    OTHER_LEVELS = 3       /* that are explored for a death, if this one has none */
};

static const double at_once_seconds = 1; /* a longer wait may be the point of the level */

/* In player sizes. */
static const double least_fall = 0.5; /* below the ground */
static const double goal_margin = 0.5, pit_goal_margin = 2;
static const double widest_exit = 5;   /* falls that win over a wider stretch are a kill line */
static const double least_descent = 2; /* from ledge to ledge, in a level that leads downward */

/* What play on one level has shown. */
typedef struct evidence {
    uint32_t idle_ticks; /* in which it is won with no input and no movement, or 0 */
    bool has_goal, met_goal;

    bool fell;     /* the route wins in a fall, below all the ground that it stood on */
    bool descends; /* and that is the way that the level leads */
    double depth;  /* of that win, in the game's units */

    bool died;
    bool stood_as_low; /* as that win, which is therefore not below the level */
    bool won_by_falling, won_above_ground;
    bool wins_widely;
} evidence;

typedef struct inquiry {
    const level_context *level;
    inputs route; /* none on another level */
    bool may_be_idle;
    struct explorer explorer;
    evidence seen;

    bool exploring;
    pose win;           /* the route's */
    double ground;      /* the lowest that it stood on in the room of its win */
    double left, right; /* of the falls that have won */
} inquiry;

static bool is_below_ground(const inquiry *self, const pose *at) {
    return at->height < self->ground - least_fall * self->explorer.stepper.unit_y;
}

/* A player who hangs in a pit until the game is over is not standing there. */
static bool stands(const struct stepper *stepper) {
    return stepper->now.grounded && (stepper->reports_ground || stepper->now.dx != 0);
}

/* The stepper's goal: anything that clears the game. */
static bool watch(void *context, const fh_view *view) {
    inquiry *self = context;
    const struct stepper *stepper = &self->explorer.stepper;
    const pose *now = &stepper->now;
    evidence *seen = &self->seen;
    seen->died |= view->status == FH_DEAD || now->dead;
    if (!self->exploring) return false;
    bool same_room = now->room == self->win.room;
    if (view->status == FH_PLAYING && same_room && stands(stepper))
        seen->stood_as_low |= now->height < self->win.height + least_fall * stepper->unit_y;
    if (view->status == FH_WON && same_room) {
        seen->won_above_ground |= now->height >= self->ground;
        if (is_below_ground(self, now) && !stands(stepper)) {
            seen->won_by_falling = true;
            self->left = fmin(self->left, now->x);
            self->right = fmax(self->right, now->x);
            seen->wins_widely = self->right - self->left > widest_exit * stepper->unit_x;
        }
    }
    return seen->died || seen->stood_as_low;
}

static void note_goal(inquiry *self) {
    const struct stepper *stepper = &self->explorer.stepper;
    const fh_box *player = &stepper->view->player, *goal = &stepper->view->goal;
    if (goal->x == 0 && goal->y == 0 && goal->w == 0 && goal->h == 0) return;
    double across = fmax(goal->x - player->x - player->w, player->x - goal->x - goal->w);
    double up = fmax(goal->y - player->y - player->h, player->y - goal->y - goal->h);
    bool in_pit = is_below_ground(self, &stepper->now) &&
                  is_below_ground(self, &(pose){.height = stepper_height_of(stepper, goal)});
    self->seen.has_goal = true;
    self->seen.met_goal |=
        in_pit ? across <= pit_goal_margin * stepper->unit_x
               : across <= goal_margin * stepper->unit_x && up <= goal_margin * stepper->unit_y;
}

static void try_doing_nothing(inquiry *self) {
    struct stepper *stepper = &self->explorer.stepper;
    const pose *start = &stepper->start.pose, *now = &stepper->now;
    uint64_t most = inputs_ticks(&self->route) + stepper_ticks_in(stepper, at_once_seconds);
    stepper_restore(stepper, &stepper->start);
    for (uint32_t ticks = 1; ticks <= most; ticks++) {
        bool goes_on = stepper_step(stepper, stepper->options.masks[0]);
        if (now->room != start->room ||
            stepper_apart(stepper, now->x - start->x, now->height - start->height) >= 1)
            return;
        if (stepper->view->status == FH_WON) self->seen.idle_ticks = ticks;
        if (!goes_on) return;
    }
}

static void follow_route(inquiry *self) {
    struct stepper *stepper = &self->explorer.stepper;
    const pose *start = &stepper->start.pose, *now = &stepper->now;
    uint32_t ticks = 0, last_above = 0;
    bool goes_on = stepper_restore(stepper, &stepper->start), landed = false;
    for (input_cursor at = inputs_begin(&self->route); goes_on && inputs_next(&at);) {
        uint32_t room = now->room;
        goes_on = stepper_step(stepper, at.held);
        ticks++;
        landed = stands(stepper);
        if (now->room != room || (landed && now->height < self->ground)) self->ground = now->height;
        if (now->height >= self->ground) last_above = ticks;
        note_goal(self);
    }
    self->win = *now;
    if (landed || !is_below_ground(self, now)) return;
    self->seen.depth = self->ground - now->height;
    self->seen.descends = start->height - self->ground > least_descent * stepper->unit_y &&
                          start->height - now->height > fabs(now->x - start->x);

    /* It is a fall if it goes on with the buttons let go, as a ladder or a swim does not. */
    stepper_restore(stepper, &stepper->start);
    if (stepper_play_slice(stepper, &self->route, 0, last_above + 1))
        stepper_hold(stepper, stepper->options.masks[0], 2 * (ticks - last_above));
    self->seen.fell = is_below_ground(self, now);
}

static bool ends_below_start(struct target *target, const inputs *route) {
    position start = position_of_view(target_observe(target));
    position end = position_of_view(target_play(target, route));
    target_reset(target);
    return end.room != start.room ||
           (target_traits(target)->y_up ? end.y < start.y : end.y > start.y);
}

/* Replies with its evidence, unless the route alone shows an ordinary win. */
static void inquiry_job(struct target *target, const void *context) {
    inquiry self = *(const inquiry *)context;
    if (self.route.count && !self.may_be_idle && !ends_below_start(target, &self.route)) return;
    struct stepper *stepper = &self.explorer.stepper;
    search_options options = level_search_options(self.level);
    uint64_t ticks = coverage_allowance(self.level) / ALLOWANCE_DIVISOR;
    options.stepper.budget = ticks;
    options.stepper.goal = (goal_predicate){watch, &self};
    explorer_open(&self.explorer, target, &options.stepper);
    self.ground = stepper->start.pose.height;
    self.win = (pose){.height = -INFINITY, .room = stepper->start.pose.room};
    self.left = INFINITY;
    self.right = -INFINITY;
    if (self.route.count) {
        stepper_extend(stepper, UINT32_MAX);
        try_doing_nothing(&self);
        follow_route(&self);
    }
    if (!self.seen.died && (!self.route.count || (self.seen.fell && !self.seen.met_goal))) {
        self.exploring = true;
        stepper_extend(stepper, inputs_ticks(&self.route) + ticks);
        scheduler *strategies = scheduler_open(&self.explorer, options.memory_bytes);
        explorer_follow(&self.explorer, &self.route);
        scheduler_run(strategies, ticks);
        scheduler_close(strategies);
    }
    explorer_close(&self.explorer);
    text reply = {0};
    WIRE_PUT(&reply, self.seen);
    worker_reply(&reply);
}

/* One adapter serves every level, so a death in any of them shows that it tells deaths from wins,
 * and a level that is won both above the ground and by a fall suggests that it does not. */
static void ask_other_levels(const level_context *level, evidence *seen, struct result *result) {
    const string_list *all =
        level->project->levels.count ? &level->project->levels : &level->game->levels;
    size_t stride = 1 + all->count / (OTHER_LEVELS + 2);
    for (size_t i = 0, asked = 0; i < all->count && asked < OTHER_LEVELS && !seen->died;
         i += stride) {
        if (strcmp(all->items[i], level->name) == 0) continue;
        asked++;
        launch other = level_launch(level, START_COLD);
        other.level = all->items[i];
        other.warm = NULL;
        other.log = NULL;
        worker_report report;
        worker_run(&other, inquiry_job, &(inquiry){.level = level}, &report);
        result->ticks += report.ticks;
        wire in = wire_open(&report.reply);
        evidence there;
        if (report.end == WORKER_DONE && WIRE_GET(&in, there)) {
            seen->died = there.died;
            seen->won_above_ground |= there.won_above_ground && there.won_by_falling;
        }
        worker_report_free(&report);
    }
}

/* From the replay alone, so that an ordinary win costs no start: its end is its lowest place. */
static bool may_end_in_fall(const replay *won, bool y_up) {
    const replay_step *end = &LIST_LAST(&won->steps);
    for (const replay_step *step = won->steps.items; step < end; step++) {
        bool at_end = step->x == end->x && step->y == end->y;
        bool as_low = y_up ? step->y <= end->y : step->y >= end->y;
        if (step->placed && step->room == end->room && as_low && !at_end) return false;
    }
    return end->placed;
}

static void judge_idle_win(level_context *level, const evidence *seen, struct result *result) {
    number_text took = level_seconds(level, seen->idle_ticks);
    bool missed_goal = seen->has_goal && !seen->met_goal;
    if (missed_goal || seen->idle_ticks <= at_once_seconds * level->game->traits.tick_hz) {
        level->finished = false;
        result_judge(
            result, OUTCOME_UNKNOWN, KIND_DOUBTFUL_WIN,
            "won in %s with no input and no movement%s; see when the adapter reports a win",
            took.digits, missed_goal ? ", away from view.goal" : "");
    } else {
        result_note(result, "warning: it is won by standing still for %s", took.digits);
    }
}

static void judge_fall(level_context *level, evidence *seen, struct result *result) {
    if (!seen->died) ask_other_levels(level, seen, result);
    if (seen->died && !seen->has_goal) return;
    char *fall =
        string_format("won in a fall, %s %s below the ground%s", number_rounded(seen->depth).digits,
                      level->project->unit, seen->has_goal ? " and away from view.goal" : "");
    if (seen->died) {
        result_note(result, "warning: it is %s; is that a death?", fall);
    } else if (seen->has_goal || seen->won_above_ground || (seen->wins_widely && !seen->descends)) {
        level->finished = false;
        result_judge(result, OUTCOME_UNKNOWN, KIND_DOUBTFUL_WIN,
                     "%s, and the player never dies; a death seems to be reported as a win", fall);
        result_note(result, "in C, `status = game_over` does that, since true is FH_WON; report "
                            "FH_DEAD, or if the exit really is down there, put view.goal on it");
    } else {
        result_note(result,
                    "warning: it is %s, and the player never dies; if that is a death, report it "
                    "as one, and if it is the exit, put view.goal on it",
                    fall);
    }
    free(fall);
}

void win_scrutinize(level_context *level, const replay *won, struct result *result) {
    uint64_t ticks = replay_ticks(won);
    if (ticks <= 1) {
        level->finished = false;
        result_judge(result, OUTCOME_UNKNOWN, KIND_DOUBTFUL_WIN,
                     "won %s the first tick, so nothing was played; see when the adapter reports a "
                     "win, and whether the level was loaded",
                     ticks ? "on" : "before");
        return;
    }
    inquiry asked = {.level = level};
    replay_inputs(won, &asked.route);
    const game_traits *game = &level->game->traits;
    /* The search drops needless presses, but a saved route keeps them. */
    bool cut_short = level->saved && ticks < replay_ticks(level->saved);
    asked.may_be_idle = !inputs_presses(&asked.route) ||
                        (cut_short && (double)ticks <= at_once_seconds * game->tick_hz);
    if (asked.may_be_idle || may_end_in_fall(won, game->y_up)) {
        text reply = {0};
        level->finished = level_work(level, START_SEARCH, inquiry_job, &asked, &reply, result);
        evidence seen = {0};
        wire in = wire_open(&reply);
        if (reply.count) WIRE_GET(&in, seen);
        if (seen.idle_ticks) {
            judge_idle_win(level, &seen, result);
        } else if (seen.fell && !seen.met_goal && !seen.stood_as_low) {
            judge_fall(level, &seen, result);
        }
        if (!level->finished && !result->at.known) result->at = position_at_end(won);
        LIST_FREE(&reply);
    }
    LIST_FREE(&asked.route);
}
