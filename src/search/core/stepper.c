#include "search/core/stepper.h"

#include <math.h>

#include "base/statistics.h"

enum {
    TELEPORT = 4, /* a move in one tick of this many times the player's width plus height */
    CALIBRATION_SECONDS = 4,
    /* At a typical speed, the player crosses between this many tiles in a second. */
    LEAST_TILES_A_SECOND = 2,
    MOST_TILES_A_SECOND = 15
};

static const double longest_calibration_hold = 0.5; /* seconds */
static const double absurd = 1e30;                  /* a value this large is taken as no value */

double stepper_height_of(const struct stepper *stepper, const fh_box *box) {
    return stepper->y_up ? box->y : -(box->y + box->h);
}

double stepper_y_of(const struct stepper *stepper, double height) {
    return stepper->y_up ? height : 0 - height;
}

double stepper_apart(const struct stepper *stepper, double dx, double dy) {
    dx /= stepper->unit_x;
    dy /= stepper->unit_y;
    return sqrt(dx * dx + dy * dy);
}

/* Detects a landing in a game that does not report `grounded`, when the player jumps again at once
 * and so never has a steady y. A fall that turns into a rise was a landing if it ended at the
 * height of the take-off, or if its last step was cut short. An even thrust, as of a jetpack, is
 * neither. */
static bool has_rebounded(const pose *now, float last_dy, double last_height) {
    if (!(last_dy <= 0 && now->dy > 0)) return false;
    if (fabs(last_height - now->air_from) <= 1e-3 * now->dy) return true;
    float cut = last_dy - now->earlier_dy, push = now->dy - last_dy;
    return cut > 1e-3f * now->dy && fabsf(push - cut) > 0.1f * push && push > -now->earlier_dy / 4;
}

static void read_view(struct stepper *stepper, const fh_view *view) {
    pose *now = &stepper->now;
    stepper->view = view;
    stepper->met_death |= stepper->life->dead_ticks != 0;
    if (stepper->life->dead_ticks && view->status == FH_PLAYING) {
        now->dead = true;
        now->grounded = false;
        now->dx = now->dy = now->earlier_dy = 0;
        now->air_x = now->air_ticks = now->still = 0;
        return;
    }
    double x = view->player.x + view->player.w / 2,
           height = stepper_height_of(stepper, &view->player);
    if (!(fabs(x) < absurd && fabs(height) < absurd)) { /* nowhere: take it as standing still */
        x = now->x;
        height = now->height;
    }
    bool respawned = now->dead;
    if (respawned) { /* which is no move */
        now->dead = false;
        now->x = x;
        now->height = height;
        now->room = view->room;
    }
    float last_dy = now->dy;
    double last_x = now->x, last_height = now->height;
    uint32_t last_room = now->room;
    bool same_room = view->room == last_room;
    now->dx = (float)(x - now->x);
    now->dy = (float)(height - now->height);
    now->x = x;
    now->height = height;
    now->still = now->dx == 0 && now->dy == 0 && !respawned ? now->still + 1 : 0;
    now->mode = view->mode;
    now->room = view->room;
    now->resource = fabs(view->resource) < absurd ? view->resource : 0;
    stepper->reports_ground |= view->grounded;
    now->grounded =
        stepper->reports_ground ? view->grounded : last_dy == 0 && now->dy == 0 && !respawned;
    bool rebounded = !stepper->reports_ground && has_rebounded(now, last_dy, last_height);
    if (rebounded || !now->air_ticks) {
        now->air_from = last_height;
        now->air_from_x = (float)last_x;
        now->air_from_room = last_room;
    }
    now->earlier_dy = last_dy;
    if (now->grounded || rebounded) {
        now->air_ticks = 0;
        now->air_x = 0;
    }
    if (!now->grounded && (now->air_ticks || !now->still)) {
        double size = view->player.w + view->player.h;
        now->air_ticks++;
        if (same_room && !(size > 0 && fabsf(now->dx) > TELEPORT * size)) now->air_x += now->dx;
    }
    if (now->resource < stepper->least_resource) stepper->least_resource = now->resource;
    if (now->resource > stepper->most_resource) stepper->most_resource = now->resource;
}

static bool note_if_found(struct stepper *stepper) {
    const goal_predicate *wanted = &stepper->options.goal;
    const fh_view *view = stepper->view;
    if (!(wanted->reached ? wanted->reached(wanted->context, view) : view->status == FH_WON))
        return false;
    target_inputs(stepper->target, &stepper->route);
    stepper->halt = HALT_FOUND;
    return true;
}

/* A pause lasts until the player moves again. One who is stuck is so without the press too. */
static void leave_out_pause(pose *now, bool pressed) {
    if (pressed) {
        now->pausing = PAUSE_DELAY + 1;
    } else if (!now->still && now->pausing) {
        now->pausing--;
    }
    if (now->still && now->pausing && now->air_ticks > 1) now->air_ticks--;
}

bool stepper_step(struct stepper *stepper, uint32_t held) {
    if (!stepper->halt && target_ticks(stepper->target) >= stepper->last_tick)
        stepper->halt = HALT_BUDGET;
    if (stepper->halt) return false;
    if (stepper->options.goal.reached) stepper->before = stepper->now;
    stepper->held = held;
    read_view(stepper, target_step(stepper->target, held));
    if (stepper->pause_buttons) leave_out_pause(&stepper->now, held & stepper->pause_buttons);
    stepper->now.ignored = stepper->now.still ? stepper->now.ignored | held : 0;
    if (stepper->options.best) best_note(stepper);
    if (note_if_found(stepper) || stepper->view->status != FH_PLAYING) return false;
    return !stepper->options.deadline || target_depth(stepper->target) < stepper->options.deadline;
}

bool stepper_hold(struct stepper *stepper, uint32_t held, uint32_t ticks) {
    while (ticks--)
        if (!stepper_step(stepper, held)) return false;
    return true;
}

bool stepper_play_slice(struct stepper *stepper, const inputs *moves, uint64_t first,
                        uint64_t end) {
    uint64_t tick = 0;
    for (input_cursor at = inputs_begin(moves); tick < end && inputs_next(&at); tick++)
        if (tick >= first && !stepper_step(stepper, at.held)) return false;
    return true;
}

bool stepper_play(struct stepper *stepper, const inputs *moves) {
    return stepper_play_slice(stepper, moves, 0, UINT64_MAX);
}

uint64_t stepper_ticks_left(const struct stepper *stepper) {
    uint64_t spent = target_ticks(stepper->target);
    return spent < stepper->last_tick ? stepper->last_tick - spent : 0;
}

void stepper_extend(struct stepper *stepper, uint64_t ticks) {
    uint64_t spent = target_ticks(stepper->target);
    stepper->last_tick = ticks > UINT64_MAX - spent ? UINT64_MAX : spent + ticks;
    stepper->budget_end = stepper->last_tick;
    stepper->halt = HALT_NONE;
}

void stepper_open(struct stepper *stepper, struct target *target, const stepper_options *options) {
    const game_traits *game = target_traits(target);
    *stepper = (struct stepper){
        .target = target,
        .life = target_life(target),
        .options = *options,
        .random = {hash_add(options->seed, 0)},
        .first_tick = target_ticks(target),
        .unit_x = 1,
        .unit_y = 1,
        .speed_x = 1,
        .speed_y = 1,
        .y_up = game->y_up,
        .tick_hz = game->tick_hz,
        .least_resource = INFINITY,
        .most_resource = -INFINITY,
    };
    stepper_extend(stepper, options->budget);
    stepper->longest_wait = stepper_ticks_in(stepper, options->wait_seconds);
    for (size_t i = 0; i < options->mask_count; i++) {
        table_add(&stepper->allowed, hash_add(0, options->masks[i]));
        stepper->buttons |= options->masks[i];
    }
    read_view(stepper, target_observe(target));
    stepper->now.dx = stepper->now.dy = 0;
    stepper->now.air_x = stepper->now.air_ticks = 0;
    stepper->now.grounded = stepper->view->grounded;
    stepper->start = stepper_save(stepper);
    note_if_found(stepper);
}

void stepper_close(struct stepper *stepper) {
    stepper_release(stepper, &stepper->start);
    table_free(&stepper->allowed);
    table_free(&stepper->best.rooms);
    LIST_FREE(&stepper->route);
}

typedef LIST(double) samples;

static void sample(samples *list, double value) {
    if (value > 0 && value < absurd) LIST_PUSH(list, value);
}

/* The value two thirds of the way up, which a teleport or a slow start cannot move. Frees them. */
static double typical(samples *list) {
    doubles_sort(list->items, list->count);
    double value = list->count ? list->items[list->count * 2 / 3] : 0;
    LIST_FREE(list);
    return value;
}

/* The player's size, unless that is out of all proportion to how fast it moves. */
static double unit_for(const struct stepper *stepper, double size, double speed) {
    double least = speed * stepper->tick_hz / MOST_TILES_A_SECOND;
    double most = speed * stepper->tick_hz / LEAST_TILES_A_SECOND;
    if (speed == 0) return size > 0 ? size : 1;
    return fmax(least, fmin(size, most));
}

void stepper_calibrate(struct stepper *stepper) {
    samples widths = {0}, heights = {0}, across = {0}, upward = {0};
    uint32_t wanted = stepper_ticks_in(stepper, CALIBRATION_SECONDS), held = 0, holding = 0;
    for (uint32_t tick = 0; !stepper->halt && tick < wanted + stepper->longest_wait; tick++) {
        if (across.count + upward.count >= wanted && tick >= wanted) break;
        if (!holding--) {
            held = stepper_any_input(stepper);
            holding =
                rng_below(&stepper->random, stepper_ticks_in(stepper, longest_calibration_hold));
        }
        if (!stepper_step(stepper, held)) {
            stepper_restore(stepper, &stepper->start);
            continue;
        }
        if (stepper->now.dead) continue;
        sample(&widths, stepper->view->player.w);
        sample(&heights, stepper->view->player.h);
        sample(&across, fabsf(stepper->now.dx));
        sample(&upward, fabsf(stepper->now.dy));
    }
    double speed_x = typical(&across), speed_y = typical(&upward);
    stepper->saw_motion = speed_x > 0 || speed_y > 0;
    stepper->unit_x = unit_for(stepper, typical(&widths), speed_x);
    stepper->unit_y = unit_for(stepper, typical(&heights), speed_y);
    stepper->speed_x = speed_x > 0 ? speed_x : stepper->unit_x / 4;
    stepper->speed_y = speed_y > 0 ? speed_y : stepper->unit_y / 4;
    stepper_restore(stepper, &stepper->start);
}

checkpoint stepper_save(struct stepper *stepper) {
    return (checkpoint){store_save(stepper->target), stepper->now};
}

bool stepper_restore(struct stepper *stepper, const checkpoint *to) {
    stepper->now = to->pose;
    if (to->state->snapshot) return store_restore(stepper->target, to->state, 0);
    uint64_t spent = target_ticks(stepper->target);
    uint64_t end =
        stepper->budget_end > stepper->last_tick ? stepper->budget_end : stepper->last_tick;
    bool restored = store_restore(stepper->target, to->state, end > spent ? end - spent : 0);
    if (!stepper->halt && !(restored && stepper_ticks_left(stepper))) stepper->halt = HALT_BUDGET;
    return restored;
}

void stepper_release(struct stepper *stepper, checkpoint *kept) {
    store_release(stepper->target, kept->state);
    kept->state = NULL;
}

checkpoint checkpoint_share(const checkpoint *kept) {
    kept->state->users++;
    return *kept;
}

uint32_t stepper_ticks_in(const struct stepper *stepper, double seconds) {
    double ticks = seconds * stepper->tick_hz + 0.5;
    return ticks < 1 ? 1 : ticks > 1e8 ? 100000000 : (uint32_t)ticks;
}

bool stepper_allows(const struct stepper *stepper, uint32_t held) {
    return table_find(&stepper->allowed, hash_add(0, held)) != NULL;
}

static uint32_t any_bit(rng *random, uint32_t bits) {
    for (uint32_t skip = rng_below(random, (uint32_t)__builtin_popcount(bits)); skip; skip--)
        bits &= bits - 1;
    return bits & -bits;
}

uint32_t stepper_legal(struct stepper *stepper, uint32_t wanted) {
    for (; !stepper_allows(stepper, wanted); wanted ^= any_bit(&stepper->random, wanted))
        if (!wanted) return stepper_any_input(stepper);
    return wanted;
}

uint32_t stepper_any_input(struct stepper *stepper) {
    return stepper->options
        .masks[rng_below(&stepper->random, (uint32_t)stepper->options.mask_count)];
}

uint32_t stepper_any_button(struct stepper *stepper) {
    return any_bit(&stepper->random, stepper->buttons);
}
