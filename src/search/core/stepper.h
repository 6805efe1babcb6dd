/* Moves a game through its states on a budget, and sees each one as a pose: the view in one
 * orientation, with the motion measured instead of taken on trust. */
#pragma once

#include "base/random.h"
#include "base/table.h"
#include "search/core/best.h"
#include "search/core/store.h"

/* The most ticks that the player may go on moving after a press that pauses the game. */
enum { PAUSE_DELAY = 2 };

typedef struct pose {
    double x;      /* the middle of the player */
    double height; /* of the feet, growing upward */
    double resource;
    uint64_t mode;
    uint32_t room;
    float dx, dy;           /* how far the last tick moved x and height */
    float earlier_dy;       /* and the tick before it */
    uint32_t still;         /* ticks since the player last moved */
    uint32_t ignored;       /* the buttons that have been held since then */
    uint32_t air_ticks;     /* since the player moved off the ground, less any that were paused */
    double air_x;           /* how far x has moved in that time, teleports aside */
    double air_from;        /* the height at which that time began */
    float air_from_x;       /* and the x, */
    uint32_t air_from_room; /* and the room */
    uint32_t modes_seen;    /* for a goal to add to, and carried along to every later state */
    uint16_t flag_set;      /* from search/core/flags.h; carried along until flags are read again */
    uint16_t flags;         /* how many of them are set */
    uint16_t counter_steps; /* summed over search/core/sampled_counters.h; carried likewise */
    uint16_t timer_age;     /* ticks in a row on which a timer has counted */
    uint16_t timer_print;   /* a hash of the timers, to tell that by */
    uint8_t timers;  /* those of search/core/timers.h that are running, carried along likewise */
    uint8_t pausing; /* ticks left in which a freeze would be a pause; it stays while one is */
    bool grounded;
    bool dead;    /* until a respawn. The pose stays where the player last lived. */
    bool tainted; /* for a goal to set, and carried along to every later state */
} pose;

/* `mode`, with the counter steps, and a bit for each running timer. */
static inline uint64_t pose_mode(const pose *at) {
    return at->mode ^ (uint64_t)at->timers << 56 ^ (uint64_t)at->counter_steps << 40;
}

/* Equal for poses that are in one place and mode, and move alike. */
static inline uint64_t pose_hash(const pose *at) {
    uint64_t key =
        hash_add_double(hash_add_double(hash_add(at->mode, at->room), at->x), at->height);
    return hash_add_double(hash_add_double(hash_add_double(key, at->dx), at->dy), at->resource);
}

/* Folds in what an input can be seen to change, to tell whether two inputs did the same. */
static inline uint64_t pose_effect(uint64_t hash, const pose *at) {
    hash = hash_add_double(hash_add_double(hash, at->x), at->height);
    return hash_add_double(hash_add(hash, at->mode), at->resource);
}

/* A state to come back to. Empty when zeroed. */
typedef struct checkpoint {
    stored_state *state;
    pose pose;
} checkpoint;

/* Ticks from the level's start. */
static inline uint32_t checkpoint_depth(const checkpoint *kept) {
    return kept->state->depth;
}

/* Whether a state is what the search is looking for. */
typedef struct goal_predicate {
    bool (*reached)(void *context, const fh_view *view); /* NULL: the level is won */
    void *context;
} goal_predicate;

typedef struct stepper_options {
    const uint32_t *masks; /* the inputs to try; the first stands for doing nothing */
    size_t mask_count;
    uint64_t seed;
    uint64_t budget;     /* ticks */
    double wait_seconds; /* the longest that anything is waited for */
    uint32_t deadline;   /* not 0: a run ends this many ticks after the level's start */
    goal_predicate goal;
    best_so_far *best; /* optional: gains the best run so far */
} stepper_options;

typedef enum halt { HALT_NONE, HALT_FOUND, HALT_BUDGET } halt;

struct stepper {
    struct target *target;
    const life *life; /* the target's */
    stepper_options options;
    table allowed;    /* the masks */
    uint32_t buttons; /* all their bits */
    rng random;
    uint64_t first_tick; /* target_ticks when it was opened */
    uint64_t last_tick;  /* target_ticks at which it halts; lower it to hold ticks back */
    uint64_t budget_end; /* the same before any were held back; replays may run until then */

    pose now;
    pose before;         /* the last step; kept only for a goal predicate to see */
    uint32_t held;       /* in that step */
    const fh_view *view; /* of the last step; stale after stepper_restore */
    checkpoint start;
    halt halt;
    inputs route; /* from the level's start, once found */
    best_tracker best;

    /* Measured by stepper_calibrate. */
    double unit_x, unit_y;   /* about the player's size */
    double speed_x, speed_y; /* a typical move in one tick */
    bool saw_motion;         /* or else those are guesses */

    bool y_up, reports_ground;
    uint32_t pause_buttons; /* for its user to set; see checks/coverage/pause.h */
    bool met_death;         /* in any run, of a game that respawns */
    double tick_hz;
    uint32_t longest_wait; /* ticks */
    double least_resource, most_resource;
};

/* Starts from the target's present state. `options->masks` must outlive the stepper. */
void stepper_open(struct stepper *stepper, struct target *target, const stepper_options *options);
void stepper_close(struct stepper *stepper);

/* Plays at random for a few seconds to learn the game's scale, and returns to the start. */
void stepper_calibrate(struct stepper *stepper);

/* Runs a tick. False if the run ended with it or the stepper has halted. */
bool stepper_step(struct stepper *stepper, uint32_t held);

/* Runs `moves` while stepper_step is true, and says whether it still is. */
bool stepper_play(struct stepper *stepper, const inputs *moves);

/* The same for the ticks of `moves` from `first` up to, but not including, `end`. With `first` as
 * target_depth and `end` as UINT64_MAX, that is the rest of a route from the level's start. */
bool stepper_play_slice(struct stepper *stepper, const inputs *moves, uint64_t first, uint64_t end);

/* Holds `held` for `ticks`, likewise. */
bool stepper_hold(struct stepper *stepper, uint32_t held, uint32_t ticks);

/* The ticks left in the budget. */
uint64_t stepper_ticks_left(const struct stepper *stepper);

/* Clears a halt, and gives the stepper a new budget. */
void stepper_extend(struct stepper *stepper, uint64_t ticks);

checkpoint stepper_save(struct stepper *stepper);
void stepper_release(struct stepper *stepper, checkpoint *kept); /* it may be empty */
checkpoint checkpoint_share(const checkpoint *kept);

/* A checkpoint that was evicted (search/core/store.h) is replayed, out of the budget. False if that
 * cannot be afforded: the stepper has then halted, in some earlier state. */
bool stepper_restore(struct stepper *stepper, const checkpoint *to);

/* Between the least and the most resource seen. */
static inline double stepper_resource_range(const struct stepper *stepper) {
    return stepper->most_resource - stepper->least_resource;
}

/* At least 1. */
uint32_t stepper_ticks_in(const struct stepper *stepper, double seconds);

bool stepper_allows(const struct stepper *stepper, uint32_t held);

/* `wanted` if it is allowed, else an allowed input with fewer buttons, or failing that any. */
uint32_t stepper_legal(struct stepper *stepper, uint32_t wanted);

uint32_t stepper_any_input(struct stepper *stepper);

/* One of the buttons in use, as a mask, or 0 if there are none. */
uint32_t stepper_any_button(struct stepper *stepper);

/* The height of a box's underside, and the game's y for a height. */
double stepper_height_of(const struct stepper *stepper, const fh_box *box);
double stepper_y_of(const struct stepper *stepper, double height);

/* The distance between two points, in player sizes. */
double stepper_apart(const struct stepper *stepper, double dx, double dy);
