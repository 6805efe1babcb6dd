#include "search/survey.h"

#include <math.h>

enum { FIRST_VOID_DEPTH = 16, BOUNDS_SLACK = 12 /* both in player sizes */ };

void survey_open(survey *land, host *running, const walk_options *options) {
    *land = (survey){.lowest_ground = INFINITY, .void_depth = FIRST_VOID_DEPTH};
    walker_open(&land->walk, running, options);
    if (land->walk.view->status == FH_PLAYING) walker_calibrate(&land->walk);
    survey_remap(land);
}

void survey_close(survey *land) {
    atlas_free(&land->map, &land->walk);
    facts_free(&land->facts);
    walker_close(&land->walk);
}

void survey_return(survey *land, const mark *to) {
    walker_return(&land->walk, to);
    land->map.here = land->map.here_cell = ATLAS_NONE;
}

void survey_remap(survey *land) {
    facts_read(&land->facts, &land->walk);
    address where = atlas_address(&land->walk, &land->walk.now);
    atlas_enter(&land->map, &land->walk, &where);
    atlas_offer(&land->map, &land->walk);
}

/* Lets go of the buttons, and comes back. */
static bool falls_for_ever(walker *walk) {
    mark here = walker_mark(walk);
    uint32_t ticks = 0;
    while (ticks < walk->longest_wait && walker_step(walk, walk->options.masks[0]) &&
           !walk->now.grounded && walk->now.room == here.pose.room)
        ticks++;
    bool endless = ticks == walk->longest_wait && walk->now.dy < 0;
    walker_return(walk, &here);
    walk->view = host_observe(walk->host);
    walker_release(walk, &here);
    return endless;
}

static bool is_in_void(survey *land) {
    walker *walk = &land->walk;
    double floor = fmin(land->lowest_ground, walk->start.pose.height);
    if (walk->now.grounded || walk->now.height > floor - land->void_depth * walk->unit_y)
        return false;
    if (!land->has_void) land->has_void = falls_for_ever(walk);
    if (!land->has_void) land->void_depth *= 1.5;
    return land->has_void;
}

static bool is_far_outside(survey *land) {
    const walker *walk = &land->walk;
    const fh_box *bounds = &walk->view->bounds, *player = &walk->view->player;
    if (!(bounds->w > 0 && bounds->h > 0)) return false;
    double dx = fmax(bounds->x - player->x, player->x - bounds->x - bounds->w);
    double dy = fmax(bounds->y - player->y, player->y - bounds->y - bounds->h);
    bool far = dx > BOUNDS_SLACK * walk->unit_x || dy > BOUNDS_SLACK * walk->unit_y;
    land->left_bounds |= far;
    return far;
}

step_result survey_step(survey *land, uint32_t held) {
    walker *walk = &land->walk;
    atlas *map = &land->map;
    if (!walker_step(walk, held)) return STEP_ENDED;
    if (walk->now.grounded && walk->now.height < land->lowest_ground)
        land->lowest_ground = walk->now.height;
    address where = atlas_address(walk, &walk->now);
    bool moved =
        map->here == ATLAS_NONE || !address_equal(&where, &map->places.items[map->here].address);
    if (moved && (is_far_outside(land) || is_in_void(land))) return STEP_LOST;
    if (moved) {
        survey_remap(land);
    } else {
        atlas_offer(map, walk);
    }
    return STEP_MAPPED;
}

seed_class survey_seed_class(const survey *land, const cell *candidate) {
    if (!land->map.places.items[candidate->place].echo) return SEED_PLAIN;
    return candidate->at.pose.facts == land->map.most_facts ? SEED_RICH : SEED_NOT;
}
