#include "search/gap/ledge.h"

#include <math.h>

#include "base/heap.h"
#include "run/budget.h"
#include "search/gap/bearing.h"

enum {
    EDGE_BEYOND = 6,       /* player sizes; how far before an edge a jump may be at its highest */
    MOST_CANDIDATES = 200, /* states tried, for ground that holds */
    WALK_SAMPLES = 8,      /* ledges on which each input is tried, for one that walks */
    JUMP_SAMPLES = 24,     /* and for one that jumps */
    SUNK = 16, /* player heights, after which ground that still sinks is taken for endless */
    LEAST_SAMPLES = 2,
    FULL_SAMPLING = 10000, /* ticks that all of those samples take, roughly */
    RANK_STEPS = 256       /* distances told apart, in a player's width */
};

static const double sampling_seconds = 0.1; /* at the declared costs */
static const double holding_seconds = 0.2;  /* that ground must last for */
static const double stride_seconds = 0.5;   /* of trying an input, or of pushing against a wall */
static const double longest_walk_seconds = 60;
static const double edge_ticks = 1.5; /* of walking, by which the true edge may be farther on */
static const double longest_jump_seconds = 3;
static const double wind_up_seconds = 0.3; /* that a jump may take to leave the ground */
static const double same_rise = 0.01;      /* rises are equal within this share */
static const double clearly_more = 1.1;    /* times the rise at the gap */

/* Whether a player who lets go of the buttons at `from` stays on the ground for a moment. */
static bool ledge_holds(struct explorer *explorer, const checkpoint *from) {
    struct stepper *stepper = &explorer->stepper;
    explorer_restore(explorer, from);
    for (uint32_t left = stepper_ticks_in(stepper, holding_seconds); left; left--)
        if (!stepper_step(stepper, stepper->options.masks[0]) || !stepper->now.grounded)
            return false;
    return true;
}

typedef LIST(checkpoint) stands;

/* Up to `most` states on the ground, spread over the level, and borrowed from the archive. There
 * are fewer where ticks are slow, or running out. */
static stands ledge_samples(const struct explorer *explorer, size_t most) {
    const struct archive *archive = &explorer->archive;
    uint64_t affordable =
        budget_count(sampling_seconds, target_traits(explorer->stepper.target)->costs.tick);
    if (affordable > stepper_ticks_left(&explorer->stepper) / 2)
        affordable = stepper_ticks_left(&explorer->stepper) / 2;
    if (affordable < FULL_SAMPLING)
        most = LEAST_SAMPLES + (most - LEAST_SAMPLES) * affordable / FULL_SAMPLING;
    stands all = {0}, chosen = {0};
    table tiles = {0};
    for (size_t i = 0; i < archive->elites.count; i++) {
        const elite *candidate = &archive->elites.items[i];
        if (candidate->at.pose.grounded &&
            table_add(&tiles, hash_add(0, archive->cells.items[candidate->cell].tile)))
            LIST_PUSH(&all, candidate->at);
    }
    size_t count = all.count < most ? all.count : most;
    for (size_t i = 0; i < count; i++) LIST_PUSH(&chosen, all.items[i * all.count / count]);
    table_free(&tiles);
    LIST_FREE(&all);
    return chosen;
}

/* Ground that sinks for as long as it is stood on would always be the farthest from the start. This
 * looks up through the archive for where such ground, at `from`, began. */
static bool sinks_endlessly(struct explorer *explorer, const pose *from, gap *named) {
    const struct stepper *stepper = &explorer->stepper;
    if (!(from->dy < 0)) return false;
    const pose *top = from;
    for (size_t i = 0; i < explorer->archive.elites.count; i++) {
        const pose *at = &explorer->archive.elites.items[i].at.pose;
        if (at->grounded && at->dy < 0 && at->room == from->room && at->height > top->height &&
            fabs(at->x - from->x) < SUNK * stepper->unit_x / 4)
            top = at;
    }
    if (top->height - from->height < SUNK * stepper->unit_y) return false;
    named->descent = top->height - from->height;
    named->descent_x = top->x;
    named->descent_y = stepper_y_of(stepper, top->height);
    named->descent_room = top->room;
    return true;
}

static heap rank_elites(const struct explorer *explorer, const bearing *toward, bool no_sinking) {
    heap ranked = {0};
    for (uint32_t i = 0; i < explorer->archive.elites.count; i++) {
        const pose *at = &explorer->archive.elites.items[i].at.pose;
        if (explorer_is_roundabout(explorer, &explorer->archive.elites.items[i])) continue;
        /* Down a shaft, a player who has just landed seems to be on still ground, so depth does not
         * count. */
        double height = no_sinking ? 0 : at->height - toward->origin.height;
        double apart = hypot(at->x - toward->origin.x, height);
        uint64_t rank = (uint64_t)fmin(apart / explorer->stepper.unit_x * RANK_STEPS, UINT32_MAX);
        if (toward->guide == GUIDE_DISTANCE) rank = UINT32_MAX - rank;
        bool grounded = at->grounded && !(no_sinking && at->dy < 0);
        rank |= (uint64_t)(at->room != toward->origin.room) << 33 | (uint64_t)!grounded << 34;
        if (toward->guide == GUIDE_DISTANCE && horizons_hide(&explorer->horizons, at))
            rank |= (uint64_t)1 << 32;
        heap_push(&ranked, rank, i);
    }
    return ranked;
}

/* The best elite whose ground holds, else the best on ground, else the best of all. */
static const checkpoint *choose_stand(struct explorer *explorer, const bearing *toward,
                                      gap *named) {
    heap ranked = rank_elites(explorer, toward, false);
    uint32_t best = ranked.count ? ranked.items[0].value : 0;
    for (int tried = 0; tried < MOST_CANDIDATES && ranked.count; tried++) {
        uint32_t number = heap_pop(&ranked).value;
        const checkpoint *candidate = &explorer->archive.elites.items[number].at;
        if (!candidate->pose.grounded || !ledge_holds(explorer, candidate)) continue;
        if (toward->guide == GUIDE_DISTANCE && named->descent == 0 &&
            sinks_endlessly(explorer, &explorer->stepper.now, named)) {
            LIST_FREE(&ranked);
            ranked = rank_elites(explorer, toward, true);
            continue;
        }
        best = number;
        break;
    }
    LIST_FREE(&ranked);
    return &explorer->archive.elites.items[best].at;
}

/* How far `held` moves the player along the ground in a short while. */
static double stride_from(struct explorer *explorer, const checkpoint *from, uint32_t held) {
    struct stepper *stepper = &explorer->stepper;
    explorer_restore(explorer, from);
    double x = from->pose.x;
    for (uint32_t left = stepper_ticks_in(stepper, stride_seconds); left; left--) {
        if (!stepper_step(stepper, held) || !stepper->now.grounded ||
            stepper->now.room != from->pose.room)
            break;
        x = stepper->now.x;
    }
    return x - from->pose.x;
}

/* It is judged all over the level, since at the very edge no input gets anywhere. */
bool ledge_walk_input(struct explorer *explorer, int direction, uint32_t *chosen) {
    const stepper_options *options = &explorer->stepper.options;
    stands samples = ledge_samples(explorer, WALK_SAMPLES);
    double best = 0;
    *chosen = options->masks[0];
    for (size_t i = 0; i < options->mask_count; i++) {
        int buttons = __builtin_popcount(options->masks[i]);
        double total = 0;
        for (size_t j = 0; buttons <= 2 && j < samples.count; j++)
            total += direction * stride_from(explorer, &samples.items[j], options->masks[i]);
        if (buttons == 2) total /= 2;
        if (total > best) best = total, *chosen = options->masks[i];
    }
    LIST_FREE(&samples);
    return best > 0;
}

/* Walks toward `stop_x`, over slopes and small steps. The brink becomes the last state on the
 * ground. */
static gap_edge walk_to_edge(struct explorer *explorer, uint32_t held, double stop_x, int direction,
                             checkpoint *brink) {
    struct stepper *stepper = &explorer->stepper;
    explorer_restore(explorer, brink);
    uint32_t patience = stepper_ticks_in(stepper, stride_seconds),
             longest = stepper_ticks_in(stepper, longest_walk_seconds);
    for (uint32_t stalled = 0; stalled < patience; stalled++) {
        if ((brink->pose.x - stop_x) * direction >= 0 || !longest--) return EDGE_NONE;
        bool was_grounded = stepper->now.grounded, alive = stepper_step(stepper, held);
        if (stepper->halt) return EDGE_NONE;
        if (!alive) return was_grounded ? EDGE_HAZARD : EDGE_DROP;
        if (stepper->now.room != brink->pose.room) return was_grounded ? EDGE_NONE : EDGE_DROP;
        if (!stepper->now.grounded &&
            brink->pose.height - stepper->now.height > ledge_step(stepper))
            return EDGE_DROP;
        if (!stepper->now.grounded || (stepper->now.x - brink->pose.x) * direction <= 0) continue;
        if (brink->pose.height - stepper->now.height > ledge_step(stepper)) return EDGE_DROP;
        stepper_release(stepper, brink);
        *brink = stepper_save(stepper);
        stalled = 0;
    }
    return stepper->now.grounded ? EDGE_WALL : EDGE_DROP;
}

static void find_brink(struct explorer *explorer, const bearing *toward, ledge *out, gap *named) {
    int direction = named->direction;
    out->brink = checkpoint_share(&out->stand);
    if (!named->on_ground || !ledge_walk_input(explorer, direction, &out->walk_input)) return;
    double stop_x = toward->guide == GUIDE_DISTANCE ? direction * (double)INFINITY : toward->aim.x;
    named->edge = walk_to_edge(explorer, out->walk_input, stop_x, direction, &out->brink);
    if (named->edge != EDGE_NONE || toward->guide != GUIDE_OLD_ROUTE) return;

    /* The route was lost above the ledge. It was bound either upward, or over an edge nearby. */
    checkpoint farther = checkpoint_share(&out->brink);
    stop_x += direction * EDGE_BEYOND * explorer->stepper.unit_x;
    named->edge = walk_to_edge(explorer, out->walk_input, stop_x, direction, &farther);
    stepper_release(&explorer->stepper, named->edge == EDGE_NONE ? &farther : &out->brink);
    if (named->edge != EDGE_NONE) out->brink = farther;
}

/* One walk stops up to a step short of the edge. The search has usually stood nearer. */
static double farthest_foothold(const struct explorer *explorer, const pose *brink, int direction) {
    double x = brink->x, reach = edge_ticks * fmax(fabsf(brink->dx), explorer->stepper.speed_x);
    address at = archive_address(&explorer->stepper, brink);
    for (size_t i = 0; i < explorer->archive.cells.count; i++) {
        const cell *other = &explorer->archive.cells.items[i];
        if (!other->ground || other->address.row != at.row || other->address.room != at.room)
            continue;
        double edge = direction > 0 ? other->right : other->left;
        if ((edge - x) * direction > 0 && fabs(edge - brink->x) <= reach) x = edge;
    }
    return x;
}

/* Negative if the player cannot stand still there. */
static double rise_from(struct explorer *explorer, const checkpoint *stand, uint32_t held) {
    struct stepper *stepper = &explorer->stepper;
    if (!ledge_holds(explorer, stand)) return -1;
    double floor = stepper->now.height, rise = 0;
    uint32_t room = stepper->now.room, wind_up = stepper_ticks_in(stepper, wind_up_seconds);
    for (uint32_t tick = 0; tick < stepper_ticks_in(stepper, longest_jump_seconds); tick++) {
        if (!stepper_step(stepper, held) || stepper->now.room != room) break;
        if (stepper->now.dy < 0 || (stepper->now.grounded && tick > wind_up)) break;
        if (stepper->now.grounded)
            floor = stepper->now.height; /* a lift or a slope is not a jump */
        rise = fmax(rise, stepper->now.height - floor);
    }
    return rise;
}

/* The highest rise that was measured twice, so that one spring does not speak for the level. */
static double usual_rise(const double *rises, size_t count) {
    double repeated = 0, highest = 0;
    for (size_t i = 0; i < count; i++) {
        highest = fmax(highest, rises[i]);
        for (size_t j = 0; j < i; j++)
            if (fabs(rises[i] - rises[j]) <= same_rise * rises[i])
                repeated = fmax(repeated, rises[i]);
    }
    return repeated > 0 ? repeated : highest;
}

uint32_t ledge_jump_button(struct explorer *explorer, double *usual) {
    struct stepper *stepper = &explorer->stepper;
    stands samples = ledge_samples(explorer, JUMP_SAMPLES);
    double rises[JUMP_SAMPLES], best_total = 0;
    uint32_t jump = 0;
    *usual = 0;
    for (uint32_t left = stepper->buttons; left; left &= left - 1) {
        if (!stepper_allows(stepper, left & -left)) continue;
        double total = 0;
        for (size_t i = 0; i < samples.count; i++) {
            rises[i] = rise_from(explorer, &samples.items[i], left & -left);
            total += fmax(rises[i], 0);
        }
        if (total <= best_total) continue;
        best_total = total;
        jump = left & -left;
        *usual = usual_rise(rises, samples.count);
    }
    LIST_FREE(&samples);
    return jump;
}

static void measure_jump(struct explorer *explorer, const ledge *last, gap *named) {
    struct stepper *stepper = &explorer->stepper;
    double usual;
    uint32_t jump = ledge_jump_button(explorer, &usual);
    named->rise_here = jump ? rise_from(explorer, &last->brink, jump) : -1;
    if (jump && named->rise_here < 0) named->rise_here = rise_from(explorer, &last->stand, jump);
    if (stepper->halt) named->rise_here = -1;
    if (named->rise_here >= 0 && usual > clearly_more * named->rise_here)
        named->rise_elsewhere = usual;
}

void ledge_find_last(struct explorer *explorer, const replay *old_route, ledge *out, gap *named) {
    struct stepper *stepper = &explorer->stepper;
    bearing toward = bearing_choose(explorer, old_route);
    *named = (gap){.named = true, .guide = toward.guide, .behind_door = toward.behind_door};
    *out = (ledge){.stand = checkpoint_share(choose_stand(explorer, &toward, named)),
                   .aim_x = toward.aim.x,
                   .aim_height = toward.aim.height};
    double from = toward.aim.x == toward.origin.x ? out->stand.pose.x : toward.origin.x;
    bool leftward =
        toward.guide == GUIDE_DISTANCE ? out->stand.pose.x < toward.origin.x : toward.aim.x < from;
    named->on_ground = out->stand.pose.grounded;
    named->direction = leftward ? -1 : 1;
    named->aim_x = toward.aim.x;
    named->aim_y = stepper_y_of(stepper, toward.aim.height);
    find_brink(explorer, &toward, out, named);
    explorer_restore(explorer, &out->brink);
    double width = target_observe(stepper->target)->player.w;
    out->width = isfinite(width) ? width : 0;
    /* A box hangs on a ledge by its trailing side, and meets a wall with its leading one. */
    const pose *brink = &out->brink.pose;
    double side = named->edge == EDGE_DROP ? -0.5 : named->edge == EDGE_NONE ? 0 : 0.5;
    named->x =
        named->edge == EDGE_NONE ? brink->x : farthest_foothold(explorer, brink, named->direction);
    named->x += side * out->width * named->direction;
    named->y = stepper_y_of(stepper, brink->height);
    named->room = brink->room;
    measure_jump(explorer, out, named);
}

static bool is_ground(const struct archive *archive, address where, int64_t across, int64_t up) {
    where.column += across;
    where.row += up;
    uint32_t number = archive_tile_at(archive, &where);
    return number != ARCHIVE_NONE && archive->tiles.items[number].ground;
}

/* A slope has no end at each of its tiles, and a lift has one only at its top. */
bool ledge_ends(const struct archive *archive, address ground, int direction) {
    return !is_ground(archive, ground, 0, 1) && !is_ground(archive, ground, direction, 0) &&
           !is_ground(archive, ground, direction, 1) && !is_ground(archive, ground, direction, -1);
}
