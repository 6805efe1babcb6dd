#include "checks/bot/course.h"

#include <math.h>

enum { MOST_SKIPPED = 3 };

static const double landing_seconds = 0.1, probe_seconds = 1.5;
static const double long_flight_seconds = 6, flight_station_seconds = 1.5;

uint32_t course_landing_ticks(const struct stepper *stepper) {
    return stepper_ticks_in(stepper, landing_seconds);
}

bool station_holds(const station *place, const pose *at) {
    return at->x >= place->left && at->x <= place->right && at->height >= place->low &&
           at->height <= place->high && at->room == place->room &&
           (place->kind == STATION_GAP || at->mode == place->mode) &&
           (place->kind != STATION_GROUND || at->grounded);
}

static station station_around(const struct stepper *stepper, station_kind kind, const pose *at,
                              double sizes) {
    return (station){.kind = kind,
                     .left = at->x - sizes * stepper->unit_x,
                     .right = at->x + sizes * stepper->unit_x,
                     .low = at->height - sizes * stepper->unit_y,
                     .high = at->height + sizes * stepper->unit_y,
                     .mode = at->mode,
                     .room = at->room};
}

/* Holds `held` for as long as the player stays on the ground, and widens `place` to match. */
static bool walk_over(struct stepper *stepper, uint32_t held, station *place, bool has_mode) {
    uint32_t ticks = 0, landing = course_landing_ticks(stepper);
    while (ticks < stepper_ticks_in(stepper, probe_seconds) && stepper_step(stepper, held) &&
           stepper->now.grounded && stepper->now.room == place->room) {
        station here = station_around(stepper, STATION_GROUND, &stepper->now, 0.25);
        place->left = fmin(place->left, here.left);
        place->right = fmax(place->right, here.right);
        place->low = fmin(place->low, here.low);
        place->high = fmax(place->high, here.high);
        /* What a landing refills may take a tick to show. */
        if (++ticks == landing && !has_mode) place->mode = here.mode;
    }
    if (stepper->halt == HALT_FOUND) stepper->halt = HALT_NONE;
    return ticks >= landing;
}

/* False if the player cannot stay on the ground here. The stepper ends where it began. */
static bool measure_ground(struct stepper *stepper, station *place) {
    *place = station_around(stepper, STATION_GROUND, &stepper->now, 0.25);
    checkpoint here = stepper_save(stepper);
    bool stands = false;
    for (uint32_t bit = 0; bit <= 32; bit++) {
        uint32_t held = bit ? 1u << (bit - 1) : 0;
        if (!stepper_allows(stepper, held)) continue;
        stands |= walk_over(stepper, held, place, stands);
        stepper_restore(stepper, &here);
    }
    stepper_release(stepper, &here);
    return stands;
}

static void add_station(course *way, station place, uint32_t when) {
    place.moment = when;
    LIST_PUSH(&way->stations, place);
}

/* Records the route's moments, and returns how it ends. */
static fh_status trace(course *way, struct stepper *stepper, const inputs *route) {
    bool playing = true;
    fh_status status = FH_PLAYING;
    for (size_t i = 0; playing && i < route->count; i++)
        for (uint32_t tick = 0; playing && tick < route->items[i].ticks; tick++) {
            LIST_PUSH(&way->moments, (moment){stepper->now, route->items[i].held});
            playing = stepper_step(stepper, route->items[i].held);
            status = stepper->view->status;
        }
    uint32_t held = route->count ? LIST_LAST(route).held : 0;
    LIST_PUSH(&way->moments, (moment){stepper->now, held});
    if (stepper->halt == HALT_FOUND) stepper->halt = HALT_NONE;
    return status;
}

static bool is_in_long_flight(const course *way, const struct stepper *stepper, uint32_t now) {
    uint32_t since = now - LIST_LAST(&way->stations).moment, to = now, from = now;
    if (since < stepper_ticks_in(stepper, flight_station_seconds)) return false;
    uint32_t wanted = stepper_ticks_in(stepper, long_flight_seconds);
    const moment *all = way->moments.items;
    while (from && now - from < wanted && !all[from].pose.grounded) from--;
    while (to + 1 < way->moments.count && to - from < wanted && !all[to].pose.grounded) to++;
    return to - from >= wanted;
}

/* `*heading` is the way in which x last moved. */
static bool is_turn(const course *way, uint32_t now, float *heading) {
    const pose *at = &way->moments.items[now].pose, *next = &way->moments.items[now + 1].pose;
    if (at->dx != 0) *heading = at->dx;
    return *heading * next->dx < 0 || (!at->grounded && at->dy > 0 && next->dy <= 0);
}

/* A turn may be just far enough to touch something, so the bot has to go at least as far. */
static station station_at_turn(const struct stepper *stepper, float heading) {
    station place = station_around(stepper, STATION_AIR, &stepper->now, heading == 0 ? 0.5 : 2);
    if (heading > 0) place.left = stepper->now.x;
    if (heading < 0) place.right = stepper->now.x;
    return place;
}

static void add_stations(course *way, struct stepper *stepper, uint32_t begins,
                         course_grain grain) {
    float heading = 0;
    for (uint32_t now = begins; now + 1 < way->moments.count && !stepper->halt; now++) {
        const station *last = &LIST_LAST(&way->stations);
        bool is_fresh =
            last->kind == STATION_GROUND && now - last->moment < course_landing_ticks(stepper);
        station place;
        if (grain == COURSE_TURNS && is_turn(way, now, &heading)) {
            bool reverses = way->moments.items[now + 1].pose.dx * heading < 0;
            add_station(way, station_at_turn(stepper, reverses ? heading : 0), now);
        } else if (!stepper->now.grounded) {
            if (is_in_long_flight(way, stepper, now))
                add_station(way, station_around(stepper, STATION_AIR, &stepper->now, 1.5), now);
        } else if (!is_fresh && !station_holds(last, &stepper->now) &&
                   measure_ground(stepper, &place)) {
            add_station(way, place, now);
        }
        stepper_step(stepper, way->moments.items[now].held);
    }
    if (stepper->halt == HALT_FOUND) stepper->halt = HALT_NONE;
}

/* A route that comes back to where it was must have gone for something, so that is not cut out. */
static bool is_return(const course *way, uint32_t first, uint32_t index) {
    const pose *at = &way->moments.items[way->stations.items[index].moment].pose;
    for (uint32_t i = first; i < index; i++)
        if (station_holds(&way->stations.items[i], at)) return true;
    return false;
}

static void link_stations(course *way, uint32_t first, course_grain grain) {
    station *all = way->stations.items;
    uint32_t last = (uint32_t)way->stations.count - 1;
    for (uint32_t i = first; i <= last; i++) {
        uint32_t to = i < last ? i + 1 : last;
        while (to < last && to - i <= MOST_SKIPPED && all[to + 1].kind != STATION_GAP &&
               !(grain == COURSE_TURNS && all[to].kind == STATION_AIR) &&
               !is_return(way, first, to + 1))
            to++;
        all[i].first = first;
        all[i].last = last;
        all[i].farthest = to;
    }
}

uint32_t course_add(course *way, struct stepper *stepper, const checkpoint *from,
                    const inputs *route, course_grain grain) {
    uint32_t first = (uint32_t)way->stations.count, begins = (uint32_t)way->moments.count;
    stepper_restore(stepper, from);
    fh_status status = trace(way, stepper, route);
    const moment *last = &LIST_LAST(&way->moments) - (status == FH_DEAD);
    station end =
        station_around(stepper, status == FH_WON ? STATION_WIN : STATION_GAP, &last->pose, 2);
    end.fatal = status == FH_DEAD;

    stepper_restore(stepper, from);
    station start = station_around(stepper, STATION_GROUND, &stepper->now, 0.25);
    if (stepper->now.grounded) measure_ground(stepper, &start);
    add_station(way, start, begins);
    if (grain != COURSE_WHOLE) add_stations(way, stepper, begins, grain);
    add_station(way, end, (uint32_t)way->moments.count - 1);
    link_stations(way, first, grain);
    return first;
}

void course_free(course *way) {
    LIST_FREE(&way->moments);
    LIST_FREE(&way->stations);
}
