/* Pushes on the edge of what has been reached. Wherever the next place is unvisited, a record is
 * kept of the flight that came nearest to it, measured exactly, and that flight's timing is varied
 * for as long as it goes on improving. On a ledge, the record is for resource left. */
#include <math.h>

#include "base/number.h"
#include "search/flight.h"
#include "search/mutation.h"
#include "search/rung.h"

enum {
    SEED_FLIGHTS = 4, /* from each cell on the ground */
    TRIES = 32,       /* after each improvement of a record */
    MOST_IMPROVEMENTS = 40,
    MOST_OPEN = 512, /* records being varied, before no more cells are flown from */
    STRIPS = 2       /* records along one side of a place */
};

typedef enum side { SIDE_UP, SIDE_LEFT, SIDE_RIGHT, SIDE_RESOURCE } side;

typedef struct flight {
    mark base;
    inputs moves;
    seed_class class;
    uint32_t users;
} flight;

typedef struct record {
    double best;
    flight *flight;
    uint32_t tick;    /* of the flight, when it set the record */
    uint32_t takeoff; /* the last tick before that on the ground */
    uint32_t tries, improvements;
} record;

typedef struct attacker {
    table numbers;
    LIST(record) records;
    LIST(uint32_t) open; /* records with tries left */
    size_t next_cell;
    uint64_t flights;
    unsigned renewals;

    flight *flying;
    uint32_t tick, takeoff, place;
    bool unvisited[SIDE_RESOURCE];
} attacker;

static void release(survey *land, flight *old) {
    if (!old || --old->users) return;
    walker_release(&land->walk, &old->base);
    LIST_FREE(&old->moves);
    free(old);
}

/* `value` is in player sizes, or in the whole range of the resource. */
static void offer(survey *land, attacker *work, side which, int64_t column, int64_t row,
                  double value) {
    const pose *now = &land->walk.now;
    uint64_t key =
        hash_add(pose_mode(now), (uint64_t)now->room << 8 | work->flying->class << 2 | which);
    bool added;
    uint32_t *number =
        table_put(&work->numbers, hash_add(hash_add(key, (uint64_t)column), (uint64_t)row), &added);
    if (added) {
        *number = (uint32_t)work->records.count;
        LIST_PUSH(&work->records, (record){.best = -INFINITY});
    }
    record *held = &work->records.items[*number];
    if (value < held->best) return;
    /* An equal flight takes the record too, which lets the search drift across a plateau. */
    if (value > held->best + 1e-4 && held->improvements++ < MOST_IMPROVEMENTS) {
        if (!held->tries) LIST_PUSH(&work->open, *number);
        held->tries = TRIES;
    }
    work->flying->users++;
    release(land, held->flight);
    held->flight = work->flying;
    held->best = value;
    held->tick = work->tick;
    held->takeoff = work->takeoff;
}

static void look_around(const atlas *map, attacker *work) {
    static const int steps[SIDE_RESOURCE][2] = {{0, 1}, {-1, 0}, {1, 0}};
    work->place = map->here;
    const place *in = &map->places.items[map->here];
    for (side which = SIDE_UP; which < SIDE_RESOURCE; which++) {
        address next = in->address;
        next.column += steps[which][0];
        next.row += steps[which][1];
        bool rich = work->flying->class == SEED_RICH;
        work->unvisited[which] =
            rich ? atlas_place_at(map, &next) == ATLAS_NONE : !atlas_has_site(map, &next);
    }
}

static void watch(survey *land, void *memory) {
    attacker *work = memory;
    const walker *walk = &land->walk;
    work->tick++;
    if (walk->now.grounded) work->takeoff = work->tick;
    if (land->map.here != work->place) look_around(&land->map, work);
    const address *in = &land->map.places.items[work->place].address;
    double x = walk->now.x / walk->unit_x, height = walk->now.height / walk->unit_y;
    double strips = STRIPS << work->renewals;
    if (work->unvisited[SIDE_UP])
        offer(land, work, SIDE_UP, grid_index(x * STRIPS), in->row, height);
    if (work->unvisited[SIDE_LEFT])
        offer(land, work, SIDE_LEFT, in->column, grid_index(height * strips), -x);
    if (work->unvisited[SIDE_RIGHT])
        offer(land, work, SIDE_RIGHT, in->column, grid_index(height * strips), x);
    double range = walk->most_resource - walk->least_resource;
    if (range > 0 && walk->now.grounded && walk->now.dy < 0)
        offer(land, work, SIDE_RESOURCE, in->column, in->row, walk->now.resource / range);
}

static flight *begin_flight(const mark *base, seed_class class) {
    flight *made = memory_new(1, sizeof *made);
    *made = (flight){.base = mark_share(base), .class = class, .users = 1};
    return made;
}

static void fly(survey *land, attacker *work, flight *trial) {
    work->flying = trial;
    work->tick = work->takeoff = 0;
    work->place = ATLAS_NONE;
    work->flights++;
    flight_play(land, &trial->base, &trial->moves, watch, work);
    release(land, trial);
}

static void fly_from_next_cell(survey *land, attacker *work) {
    size_t number = work->next_cell++;
    const cell *from = &land->map.cells.items[number];
    seed_class class = survey_seed_class(land, from);
    unsigned count = class == SEED_NOT        ? 0
                     : from->at.pose.grounded ? SEED_FLIGHTS
                                              : number % 8 == 0;
    while (count--) {
        flight *trial = begin_flight(&land->map.cells.items[number].at, class);
        flight_improvise(&land->walk, &trial->moves);
        fly(land, work, trial);
    }
}

/* Flights grow as they are varied. Only the run-up and the last jump are worth playing again. */
static void trim(survey *land, record *held) {
    walker *walk = &land->walk;
    uint32_t run_up = walker_ticks_in(walk, 0.5);
    if (held->takeoff < 2 * run_up) return;
    uint32_t cut = held->takeoff - run_up;
    inputs dropped = {0};
    inputs_add_slice(&dropped, &held->flight->moves, 0, cut);
    survey_return(land, &held->flight->base);
    for (size_t i = 0; i < dropped.count; i++)
        for (uint32_t left = dropped.items[i].ticks; left; left--)
            survey_step(land, dropped.items[i].held);
    LIST_FREE(&dropped);
    mark base = walker_mark(walk);
    flight *rest = begin_flight(&base, held->flight->class);
    walker_release(walk, &base);
    inputs_add_slice(&rest->moves, &held->flight->moves, cut, UINT64_MAX);
    release(land, held->flight);
    held->flight = rest;
    held->tick -= cut;
    held->takeoff -= cut;
}

static void vary_a_record(survey *land, attacker *work) {
    walker *walk = &land->walk;
    uint32_t slot = rng_below(&walk->random, (uint32_t)work->open.count);
    record *held = &work->records.items[work->open.items[slot]];
    if (!--held->tries) work->open.items[slot] = work->open.items[--work->open.count];
    trim(land, held);
    flight *trial = begin_flight(&held->flight->base, held->flight->class);
    bool new_ending = rng_one_in(&walk->random, 8);
    uint32_t kept = new_ending ? rng_below(&walk->random, held->tick + 1)
                               : held->tick + walker_ticks_in(walk, 0.1);
    inputs_add_slice(&trial->moves, &held->flight->moves, 0, kept);
    if (new_ending) {
        flight_improvise(walk, &trial->moves);
    } else {
        mutate_moves(walk, &trial->moves, held->tick);
    }
    fly(land, work, trial);
}

static turn take_turn(survey *land, void *memory) {
    attacker *work = memory;
    /* An endless floor always has another cell, and the records must not wait for the last. */
    if (work->next_cell < land->map.cells.count && work->open.count < MOST_OPEN) {
        fly_from_next_cell(land, work);
    } else if (work->open.count) {
        vary_a_record(land, work);
    } else {
        return TURN_IDLE;
    }
    return TURN_WORKED;
}

static size_t bytes(const void *memory) {
    const attacker *work = memory;
    enum { TYPICAL_FLIGHT = 256 };
    return table_bytes(&work->numbers) + LIST_BYTES(&work->records) + LIST_BYTES(&work->open) +
           work->records.count * TYPICAL_FLIGHT;
}

static void describe(const survey *land, const void *memory, const char *unit, string_list *lines) {
    (void)land, (void)unit;
    const attacker *work = memory;
    LIST_PUSH(lines, string_format("timing: %s whole flights, tuned tick by tick at the edge of "
                                   "what was reached",
                                   number_brief(work->flights).digits));
}

static void close_work(survey *land, void *memory) {
    attacker *work = memory;
    for (size_t i = 0; i < work->records.count; i++) release(land, work->records.items[i].flight);
    table_free(&work->numbers);
    LIST_FREE(&work->records);
    LIST_FREE(&work->open);
}

/* Narrower strips tell apart flights that only just miss. */
static void renew(survey *land, void *memory) {
    attacker *work = memory;
    close_work(land, work);
    work->next_cell = 0;
    work->renewals++;
}

const rung attack_rung = {sizeof(attacker), take_turn, bytes, describe, close_work, renew};
