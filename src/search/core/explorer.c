#include "search/core/explorer.h"

#include <math.h>

/* Tuning. The endless fall and the long drop of `test_search_obstacles` pull it opposite ways. */
enum {
    FIRST_VOID_DEPTH = 16, /* player sizes; it grows by half after each fall that ends */
    SINKING_FACTOR = 2,    /* on that, for ground that sinks */
    BOUNDS_SLACK = 12,     /* player sizes */
    FALLS_A_COLUMN = 12,   /* that are followed into the void, each for: */
    FALL_DIVISOR = 4,      /* this share of the longest wait */
    LONGEST_FLIGHT_SECONDS = 20
};

static const double slow_save_ns = 250e3;

void explorer_open(struct explorer *explorer, struct target *target,
                   const stepper_options *options) {
    *explorer = (struct explorer){.lowest_ground = INFINITY, .void_depth = FIRST_VOID_DEPTH};
    stepper_open(&explorer->stepper, target, options);
    explorer->scans_slowly = target_traits(target)->costs.save >= slow_save_ns;
    explorer->longest_flight = stepper_ticks_in(&explorer->stepper, LONGEST_FLIGHT_SECONDS);
    if (explorer->stepper.view->status == FH_PLAYING) stepper_calibrate(&explorer->stepper);
    explorer_remap(explorer);
}

void explorer_close(struct explorer *explorer) {
    archive_free(&explorer->archive, &explorer->stepper);
    table_free(&explorer->falls_tried);
    horizons_free(&explorer->horizons);
    roadmap_free(&explorer->roadmap);
    sampled_counters_free(&explorer->sampled);
    flags_free(&explorer->flags);
    stepper_close(&explorer->stepper);
}

static bool is_here(const struct archive *archive, const address *where) {
    return archive->here != ARCHIVE_NONE &&
           address_equal(where, &archive->cells.items[archive->here].address);
}

bool explorer_restore(struct explorer *explorer, const checkpoint *to) {
    bool restored = stepper_restore(&explorer->stepper, to);
    struct archive *archive = &explorer->archive;
    address where = archive_address(&explorer->stepper, &to->pose);
    if (!is_here(archive, &where)) archive->here = archive_cell_at(archive, &where);
    archive->here_elite = ARCHIVE_NONE;
    return restored;
}

void explorer_remap(struct explorer *explorer) {
    flags_read(&explorer->flags, &explorer->stepper);
    sampled_counters_read(&explorer->sampled, &explorer->stepper);
    address where = archive_address(&explorer->stepper, &explorer->stepper.now);
    archive_enter(&explorer->archive, &explorer->stepper, &where);
    archive_offer(&explorer->archive, &explorer->stepper);
}

/* To ride a platform that sinks for ever is to fall. */
static bool is_on_firm_ground(const pose *at) {
    return at->grounded && at->dy >= 0 && at->earlier_dy >= 0;
}

/* Holds `held` for `steering` ticks and then lets go, to see whether the fall outlasts `ticks`.
 * Comes back either way. */
static bool falls_on(struct explorer *explorer, uint32_t held, uint32_t steering, uint32_t ticks) {
    struct stepper *stepper = &explorer->stepper;
    checkpoint here = stepper_save(stepper);
    uint32_t tick = 0;
    double lowest = here.pose.height;
    for (; tick < ticks; tick++) {
        if (!stepper_step(stepper, tick < steering ? held : stepper->options.masks[0])) break;
        if (stepper->now.dead) break;
        if (is_on_firm_ground(&stepper->now) || stepper->now.room != here.pose.room) break;
        lowest = fmin(lowest, stepper->now.height);
    }
    bool endless = tick == ticks && stepper->now.dy < 0;
    bool arrived = is_on_firm_ground(&stepper->now) || stepper->now.room != here.pose.room;
    if (arrived) explorer->lowest_ground = fmin(explorer->lowest_ground, lowest);
    stepper_restore(stepper, &here); /* the newest checkpoint is never evicted */
    stepper->view = target_observe(stepper->target);
    stepper_release(stepper, &here);
    return endless;
}

static bool is_deep(const struct explorer *explorer) {
    const struct stepper *stepper = &explorer->stepper;
    double floor = fmin(explorer->lowest_ground, stepper->start.pose.height);
    double depth = explorer->void_depth * (stepper->now.grounded ? SINKING_FACTOR : 1);
    return !is_on_firm_ground(&stepper->now) &&
           stepper->now.height <= floor - depth * stepper->unit_y;
}

static bool is_in_void(struct explorer *explorer) {
    struct stepper *stepper = &explorer->stepper;
    if (!is_deep(explorer)) return false;
    if (!explorer->has_void) {
        explorer->has_void = falls_on(explorer, 0, 0, stepper->longest_wait);
        if (!explorer->has_void) explorer->void_depth *= 1.5;
        return explorer->has_void && is_deep(explorer);
    }
    /* One endless fall does not make them all so: a long drop beside it may end on a ledge. */
    address where = archive_address(stepper, &stepper->now);
    uint32_t *count =
        table_put(&explorer->falls_tried, hash_add(where.room, (uint64_t)where.column), NULL);
    if (*count == FALLS_A_COLUMN) return true;
    uint32_t ticks = stepper->longest_wait / FALL_DIVISOR + 1;
    uint32_t steering = (*count)++ ? rng_span(&stepper->random, ticks) : 0;
    falls_on(explorer, stepper_any_input(stepper), steering, ticks);
    return is_deep(explorer);
}

static bool is_far_outside(struct explorer *explorer) {
    const struct stepper *stepper = &explorer->stepper;
    const fh_box *bounds = &stepper->view->bounds, *player = &stepper->view->player;
    if (!(bounds->w > 0 && bounds->h > 0)) return false;
    double dx = fmax(bounds->x - player->x, player->x - bounds->x - bounds->w);
    double dy = fmax(bounds->y - player->y, player->y - bounds->y - bounds->h);
    bool far = dx > BOUNDS_SLACK * stepper->unit_x || dy > BOUNDS_SLACK * stepper->unit_y;
    explorer->left_bounds |= far;
    return far;
}

step_result explorer_note(struct explorer *explorer) {
    struct stepper *stepper = &explorer->stepper;
    struct archive *archive = &explorer->archive;
    if (stepper->now.dead) return STEP_MAPPED;
    if (is_on_firm_ground(&stepper->now) && stepper->now.height < explorer->lowest_ground)
        explorer->lowest_ground = stepper->now.height;
    if (explorer->flags.timers.count) timers_follow(&explorer->flags.timers, stepper);
    address where = archive_address(stepper, &stepper->now);
    if (is_here(archive, &where)) {
        archive_offer(archive, stepper);
    } else {
        if (is_far_outside(explorer) || is_in_void(explorer) ||
            horizons_are_passed(&explorer->horizons, stepper))
            return STEP_LOST;
        explorer_remap(explorer);
    }
    return STEP_MAPPED;
}

step_result explorer_step(struct explorer *explorer, uint32_t held) {
    struct stepper *stepper = &explorer->stepper;
    if (!explorer->scans_slowly)
        return stepper_step(stepper, held) ? explorer_note(explorer) : STEP_ENDED;
    pose before = stepper->now;
    step_result result = stepper_step(stepper, held) ? explorer_note(explorer) : STEP_ENDED;
    if (result == STEP_MAPPED && !before.dead && !stepper->now.dead)
        roadmap_note(&explorer->roadmap, &explorer->archive, stepper, &before, held);
    return result;
}

bool explorer_play(struct explorer *explorer, const inputs *moves) {
    for (input_cursor at = inputs_begin(moves); inputs_next(&at);)
        if (explorer_step(explorer, at.held) == STEP_ENDED) return false;
    return true;
}

void explorer_follow(struct explorer *explorer, const inputs *route) {
    explorer_restore(explorer, &explorer->stepper.start);
    explorer_play(explorer, route);
}

const checkpoint *explorer_any_elite(struct explorer *explorer) {
    uint32_t count = (uint32_t)explorer->archive.elites.count;
    return &explorer->archive.elites.items[rng_below(&explorer->stepper.random, count)].at;
}

seed_class explorer_seed_class(const struct explorer *explorer, const elite *candidate) {
    const cell *in = &explorer->archive.cells.items[candidate->cell];
    if (!in->duplicate) return SEED_PLAIN;
    return candidate->at.pose.flags == explorer->archive.tiles.items[in->tile].most_flags
               ? SEED_RICH
               : SEED_NOT;
}
