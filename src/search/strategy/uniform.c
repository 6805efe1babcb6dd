/* Gives all ground a few rollouts, the newest first, and by turns with that, the least visited
 * more. Go-Explore favors what lies farthest along, so by itself it is slow to find a way that
 * branches off long before, or to carry a key back.
 *
 * Random play takes thousands of ticks to come upon a plain running jump from the end of a ledge,
 * and far more for a double jump at full stretch, so half of the rollouts begin with one. */
#include "base/number.h"
#include "search/core/rollout.h"
#include "search/gap/ledge.h"
#include "search/strategy/strategy.h"

/* Tuning. Judge a change by `test_regressed`. */
enum {
    /* From each cell: a leap to each side, the same with a double jump if there is one, and two
     * at random. */
    LEAPS = 2,
    DOUBLE_LEAPS = 4,
    FIRST_ROLLOUTS = 6,
    JUMP_PROBES = 3, /* places at which a double jump is looked for */
    END_WEIGHT = 4,  /* an end of a ledge counts as so many in a tournament, since there are few */
    RUN_UP = 4,      /* tiles, at most */
    WHOLE_LEAP_ONE_IN = 2, /* the other later ones turn to random play in the air */
    PROMPT_ONE_IN = 3,     /* of their double jumps; the others come late, which goes farther */
    MOST_DRAWS = 512,      /* of cells, for a tournament */
    MOST_ROLLOUTS = 64,    /* for each cell, on average */
    TOURNAMENT = 16        /* cells drawn, of which the least visited has a later rollout */
};

static const double patience_seconds = 0.6, longest_leap_seconds = 2, stride_seconds = 0.15;
static const double most_late = 1.25; /* at 1, the player is back at the height of the take-off */

typedef LIST(uint32_t) elite_list;

typedef struct rounds {
    size_t seen;                    /* elites */
    size_t known;                   /* those that there were when the flags were learnt */
    table cells;                    /* that one has been taken from */
    table places;                   /* their tiles, alone and with each `view.mode` */
    table repeats;                  /* the elites whose place had been taken already */
    elite_list all;                 /* those taken */
    elite_list due[FIRST_ROLLOUTS]; /* by the rollouts that they have had */
    uint64_t rollouts;
    bool is_last;           /* only the first rollouts are left to do before a verdict */
    bool hurried;           /* a tile is not gone over again in full for each thing collected */
    bool has_flags;         /* they have been learnt */
    uint32_t walk[2], jump; /* leftward and rightward */
    uint32_t second_jump;   /* the button that lifts the player again from a jump's top, or 0 */
    uint64_t judged_on;     /* the tiles of ground that there were when those were chosen */
} rounds;

bool uniform_is_due(const struct explorer *explorer, const void *memory) {
    const rounds *work = memory;
    for (size_t had = 0; had < FIRST_ROLLOUTS; had++)
        if (work->due[had].count) return true;
    return work->rollouts && explorer->flags.in_use && !work->has_flags;
}

void uniform_hurry(void *work) {
    ((rounds *)work)->hurried = true;
}

void uniform_set_last(void *work, bool is_last) {
    ((rounds *)work)->is_last = is_last;
}

/* Leaps from the present state, after a run toward `take_off`, and presses `second` past the top,
 * by `late` times the ticks that it took to get there. It holds on for `ticks` or until it lands,
 * and in the first case plays on at random. */
static void leap(struct explorer *explorer, const rounds *work, int direction, double take_off,
                 uint32_t extra, uint32_t second, double late, uint32_t ticks) {
    struct stepper *stepper = &explorer->stepper;
    const pose *now = &stepper->now;
    uint32_t run = work->walk[direction > 0] | (extra & ~(work->jump | second));
    uint32_t left = stepper_ticks_in(stepper, longest_leap_seconds);
    uint32_t stride = stepper_ticks_in(stepper, stride_seconds);
    do { /* at least once, since the button may have to be pressed anew */
        if (explorer_step(explorer, stepper_legal(stepper, run)) != STEP_MAPPED) return;
    } while (--left && now->grounded && now->still < stride &&
             (take_off - now->x - now->dx) * direction > 0);
    bool flown = false;
    uint32_t lifting = work->jump, rising = 0;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        if (!flown || now->dy > 0) rising = tick + 1;
        bool again = second && tick >= rising * (1 + late);
        uint32_t held = stepper_legal(stepper, run | (again ? 0 : lifting));
        if (again) lifting = second, second = 0;
        if (explorer_step(explorer, held) != STEP_MAPPED) return;
        if (now->grounded && (flown || tick > stride)) return;
        flown |= !now->grounded;
    }
    rollout(explorer, rng_next(&stepper->random), stride);
}

/* Buttons that may make a leap longer, as one for running does. */
static uint32_t any_extra(struct explorer *explorer, const rounds *work) {
    return stepper_any_input(&explorer->stepper) & ~(work->walk[0] | work->walk[1]);
}

static void play_at_random(struct explorer *explorer, const elite *from) {
    struct stepper *stepper = &explorer->stepper;
    explorer_restore(explorer, &from->at);
    rollout(explorer, rng_next(&stepper->random), stepper_ticks_in(stepper, patience_seconds));
}

static bool is_worth_repeating(const struct archive *archive, uint32_t number, int direction) {
    const cell *in = &archive->cells.items[number];
    return archive_rank(archive, number) >=
               archive_rank(archive, archive->tiles.items[in->tile].highest) &&
           ledge_ends(archive, in->address, direction);
}

/* False if none is due. */
static bool play_next_due(struct explorer *explorer, rounds *work) {
    for (size_t had = 0; had < FIRST_ROLLOUTS; had++) {
        while (work->due[had].count) {
            uint32_t number = work->due[had].items[--work->due[had].count];
            const elite *from = &explorer->archive.elites.items[number];
            if (explorer_seed_class(explorer, from) == SEED_NOT) continue;
            /* Old ground with other flags is only crossed, to touch a key or to carry it. */
            bool repeat = table_find(&work->repeats, hash_add(0, number)) != NULL;
            size_t next = had + 1 == LEAPS && !work->second_jump ? DOUBLE_LEAPS : had + 1;
            size_t owed = repeat || explorer->archive.cells.items[from->cell].duplicate ? LEAPS
                          : number < work->known ? DOUBLE_LEAPS
                                                 : FIRST_ROLLOUTS;
            if (next < owed) LIST_PUSH(&work->due[next], number);
            int direction = had % 2 ? -1 : 1;
            /* Each sampled counter and each tour gives all the ground new cells, perhaps for
             * nothing. */
            if (repeat && !is_worth_repeating(&explorer->archive, from->cell, direction)) continue;
            if (had >= DOUBLE_LEAPS) {
                play_at_random(explorer, from);
            } else if (explorer_restore(explorer, &from->at)) {
                bool twice = had >= LEAPS;
                leap(explorer, work, direction, explorer->stepper.now.x,
                     twice ? any_extra(explorer, work) : 0, twice ? work->second_jump : 0, 0,
                     stepper_ticks_in(&explorer->stepper, longest_leap_seconds));
            }
            return true;
        }
    }
    return false;
}

/* Of all ground, or with a `direction`, of the ledges' ends on that side. NULL if there is none. */
static const elite *least_visited(struct explorer *explorer, const rounds *work, int direction) {
    const struct archive *archive = &explorer->archive;
    if (work->rollouts >= MOST_ROLLOUTS * work->all.count) return NULL;
    const elite *best = NULL;
    for (int draws = 0, entered = 0; draws < MOST_DRAWS && entered < TOURNAMENT; draws++) {
        uint32_t drawn = rng_below(&explorer->stepper.random, (uint32_t)work->all.count);
        const elite *other = &archive->elites.items[work->all.items[drawn]];
        const cell *in = &archive->cells.items[other->cell];
        if (direction && !ledge_ends(archive, in->address, direction)) continue;
        entered += direction ? END_WEIGHT : 1;
        if (!best || in->visits < archive->cells.items[best->cell].visits) best = other;
    }
    return best;
}

/* Any state on the ground in the cell of `end`, or in the few that lead up to it. */
static const elite *run_up_to(struct explorer *explorer, const elite *end, int direction) {
    const struct archive *archive = &explorer->archive;
    rng *random = &explorer->stepper.random;
    address where = archive->cells.items[end->cell].address;
    uint32_t seen = 0;
    for (uint32_t left = 1 + rng_below(random, RUN_UP); left; left--, where.column -= direction) {
        uint32_t in = archive_cell_at(archive, &where);
        if (in == ARCHIVE_NONE || !archive->cells.items[in].ground) break;
        for (uint32_t i = archive->cells.items[in].first_elite; i != ARCHIVE_NONE;
             i = archive->elites.items[i].next)
            if (archive->elites.items[i].at.pose.grounded && rng_one_in(random, ++seen))
                end = &archive->elites.items[i];
    }
    return end;
}

/* False once all ground has had its share. */
static bool play_least_visited(struct explorer *explorer, const rounds *work) {
    struct stepper *stepper = &explorer->stepper;
    rng *random = &stepper->random;
    int direction = rng_one_in(random, 2) ? -1 : 1;
    const elite *end = rng_one_in(random, 2) ? least_visited(explorer, work, direction) : NULL;
    if (!end) {
        const elite *from = least_visited(explorer, work, 0);
        if (from) play_at_random(explorer, from);
        return from != NULL;
    }
    const cell *in = &explorer->archive.cells.items[end->cell];
    double early = rng_one_in(random, 2) ? 0 : rng_below(random, 100) / 100.0 * RUN_UP;
    double take_off = (direction > 0 ? in->right : in->left) - direction * early * stepper->unit_x;
    uint32_t ticks = stepper_ticks_in(stepper, longest_leap_seconds);
    if (!rng_one_in(random, WHOLE_LEAP_ONE_IN)) ticks = rng_span(random, ticks / 2 + 1);
    uint32_t extra = any_extra(explorer, work);
    uint32_t second = work->second_jump && rng_one_in(random, 2) ? work->second_jump : 0;
    double late = second && !rng_one_in(random, PROMPT_ONE_IN) ? rng_unit(random) * most_late : 0;
    if (late > 0) ticks = stepper_ticks_in(stepper, 2 * longest_leap_seconds);
    if (explorer_restore(explorer, &run_up_to(explorer, end, direction)->at))
        leap(explorer, work, direction, take_off, extra, second, late, ticks);
    return true;
}

/* Jumps straight up from the present state, and tries each button at the top. */
static uint32_t second_jump_here(struct explorer *explorer, uint32_t jump) {
    struct stepper *stepper = &explorer->stepper;
    const pose *now = &stepper->now;
    uint32_t stride = stepper_ticks_in(stepper, stride_seconds), found = 0;
    uint32_t longest = stepper_ticks_in(stepper, longest_leap_seconds);
    bool playing = rollout_idle(explorer, 1);
    for (uint32_t tick = 0; playing && tick < longest && (now->dy > 0 || tick < stride); tick++)
        playing = explorer_step(explorer, stepper_legal(stepper, jump)) == STEP_MAPPED;
    if (!playing || !rollout_idle(explorer, 1) || now->grounded || now->dy > 0) return 0;
    checkpoint top = stepper_save(stepper);
    for (uint32_t left = stepper->buttons; left && !found; left &= left - 1) {
        uint32_t button = left & -left;
        if (explorer_restore(explorer, &top) &&
            stepper_hold(stepper, stepper_legal(stepper, button), stride) &&
            now->height > top.pose.height)
            found = button;
    }
    stepper_release(stepper, &top);
    return found;
}

static uint32_t find_second_jump(struct explorer *explorer, const rounds *work) {
    uint32_t found = 0;
    unsigned probes = 0;
    for (size_t i = 0; work->jump && !found && probes < JUMP_PROBES; i++) {
        if (i == explorer->archive.elites.count) break;
        const checkpoint *from = &explorer->archive.elites.items[i].at;
        if (!from->pose.grounded || !explorer_restore(explorer, from)) continue;
        probes++;
        found = second_jump_here(explorer, work->jump);
    }
    return found;
}

/* The first ground may be too cramped to tell, so they are chosen again as it grows. */
static void choose_inputs(struct explorer *explorer, rounds *work) {
    bool known = work->jump && work->walk[0] && work->walk[1];
    if (known || explorer->archive.ground_tiles <= 2 * work->judged_on) return;
    work->judged_on = explorer->archive.ground_tiles;
    double rise;
    work->jump = ledge_jump_button(explorer, &rise);
    work->second_jump = find_second_jump(explorer, work);
    for (int side = 0; side < 2; side++)
        ledge_walk_input(explorer, 2 * side - 1, &work->walk[side]);
}

/* Takes note of the place of `in`, and says whether it had been taken already. */
static bool is_repeat(const struct explorer *explorer, rounds *work, const cell *in) {
    const struct archive *archive = &explorer->archive;
    bool new_place = table_add(&work->places, hash_add(in->tile, in->mode));
    bool new_tile = table_add(&work->places, hash_add(in->tile, MODE_NONE));
    bool many_modes = archive_is_collecting(archive) && archive->modes.all.count > FEW_RANKS;
    return (explorer->has_large_state && !new_place) || (work->hurried && many_modes && !new_tile);
}

static turn take_turn(struct explorer *explorer, void *memory) {
    rounds *work = memory;
    choose_inputs(explorer, work);
    /* A key that was touched before then went unnoticed. */
    if (explorer->flags.in_use && !work->has_flags) {
        work->has_flags = true;
        work->known = work->seen;
        for (size_t had = 0; had < DOUBLE_LEAPS; had++) work->due[had].count = 0;
        work->seen = work->all.count = 0;
        table_free(&work->cells);
    }
    for (; work->seen < explorer->archive.elites.count; work->seen++) {
        const elite *found = &explorer->archive.elites.items[work->seen];
        if (!found->at.pose.grounded || !table_add(&work->cells, hash_add(0, found->cell)))
            continue;
        const cell *in = &explorer->archive.cells.items[found->cell];
        if (is_repeat(explorer, work, in)) table_add(&work->repeats, hash_add(0, work->seen));
        LIST_PUSH(&work->due[0], (uint32_t)work->seen);
        if (!in->duplicate) LIST_PUSH(&work->all, (uint32_t)work->seen);
    }
    if (!(work->rollouts % 2 && !work->is_last && play_least_visited(explorer, work)) &&
        !play_next_due(explorer, work) && !play_least_visited(explorer, work))
        return TURN_IDLE;
    work->rollouts++;
    return TURN_WORKED;
}

static char *describe(const struct explorer *explorer, const void *memory, const char *unit) {
    (void)explorer, (void)unit;
    const rounds *work = memory;
    if (!work->rollouts) return NULL;
    return string_format("other ways: %s more rollouts, spread over all the ground reached",
                         number_brief(work->rollouts).digits);
}

static void close_work(struct explorer *explorer, void *memory) {
    (void)explorer;
    rounds *work = memory;
    table_free(&work->cells);
    table_free(&work->places);
    table_free(&work->repeats);
    LIST_FREE(&work->all);
    for (size_t had = 0; had < FIRST_ROLLOUTS; had++) LIST_FREE(&work->due[had]);
}

const strategy uniform_strategy = {sizeof(rounds), take_turn, NULL, describe, close_work, NULL};
