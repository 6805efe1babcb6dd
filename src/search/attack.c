/* Pushes on the edge of what has been reached. Wherever the next place is unvisited, a record is
 * kept of the flight that came nearest to it, measured exactly, and that flight's timing is varied
 * for as long as it goes on improving. On a ledge, the record is for resource left. */
#include <math.h>

#include "base/number.h"
#include "search/records.h"
#include "search/rung.h"

enum {
    SEED_FLIGHTS = 4,  /* from each cell on the ground */
    MOST_OPEN = 512,   /* records being varied, before no more cells are flown from */
    MOST_HALVINGS = 4, /* of a strip */
    STRIPS = 2         /* records along one side of a place */
};

typedef enum side { SIDE_UP, SIDE_LEFT, SIDE_RIGHT, SIDE_RESOURCE } side;

typedef struct attacker {
    records book;
    size_t next_cell;
    unsigned renewals;
    uint32_t place; /* that `unvisited` is for */
    bool unvisited[SIDE_RESOURCE];
} attacker;

/* `value` is in player sizes, or in the whole range of the resource. */
static void offer(survey *land, attacker *work, side which, int64_t column, int64_t row,
                  double value) {
    const pose *now = &land->walk.now;
    uint64_t key =
        hash_add(pose_mode(now), (uint64_t)now->room << 8 | work->book.flying->class << 2 | which);
    records_offer(land, &work->book, hash_add(hash_add(key, (uint64_t)column), (uint64_t)row),
                  value);
}

static void look_around(const atlas *map, attacker *work) {
    static const int steps[SIDE_RESOURCE][2] = {{0, 1}, {-1, 0}, {1, 0}};
    work->place = map->here;
    const place *in = &map->places.items[map->here];
    for (side which = SIDE_UP; which < SIDE_RESOURCE; which++) {
        address next = in->address;
        next.column += steps[which][0];
        next.row += steps[which][1];
        bool rich = work->book.flying->class == SEED_RICH;
        work->unvisited[which] =
            rich ? atlas_place_at(map, &next) == ATLAS_NONE : !atlas_has_site(map, &next);
    }
}

static void watch(survey *land, void *memory) {
    attacker *work = memory;
    const walker *walk = &land->walk;
    if (work->book.tick == 1 || land->map.here != work->place) look_around(&land->map, work);
    const address *in = &land->map.places.items[work->place].address;
    double x = walk->now.x / walk->unit_x, height = walk->now.height / walk->unit_y;
    double strips = STRIPS << (work->renewals < MOST_HALVINGS ? work->renewals : MOST_HALVINGS);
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

static void fly_from_next_cell(survey *land, attacker *work) {
    size_t number = work->next_cell++;
    const cell *from = &land->map.cells.items[number];
    seed_class class = survey_seed_class(land, from);
    unsigned count = class == SEED_NOT        ? 0
                     : from->at.pose.grounded ? SEED_FLIGHTS
                                              : number % 8 == 0;
    while (count--) {
        inputs moves = {0};
        flight_improvise(&land->walk, &moves);
        records_fly(land, &work->book, &land->map.cells.items[number].at, class, moves);
    }
}

static turn take_turn(survey *land, void *memory) {
    attacker *work = memory;
    work->book.watch = watch;
    work->book.context = work;
    /* An endless floor always has another cell, and the records must not wait for the last. */
    if (work->next_cell < land->map.cells.count && work->book.open.count < MOST_OPEN) {
        fly_from_next_cell(land, work);
    } else if (work->book.open.count) {
        records_vary_open(land, &work->book);
    } else {
        return TURN_IDLE;
    }
    return TURN_WORKED;
}

static size_t bytes(const void *memory) {
    return records_bytes(&((const attacker *)memory)->book);
}

static void describe(const survey *land, const void *memory, const char *unit, string_list *lines) {
    (void)land, (void)unit;
    const attacker *work = memory;
    LIST_PUSH(lines, string_format("timing: %s whole flights, tuned tick by tick at the edge of "
                                   "what was reached",
                                   number_brief(work->book.flights).digits));
}

static void close_work(survey *land, void *memory) {
    records_clear(land, &((attacker *)memory)->book);
}

/* Narrower strips tell apart flights that only just miss. */
static void renew(survey *land, void *memory) {
    attacker *work = memory;
    close_work(land, work);
    work->next_cell = 0;
    work->renewals++;
}

const rung attack_rung = {sizeof(attacker), take_turn, bytes, describe, close_work, renew};
