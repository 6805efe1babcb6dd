/* Pushes on the edge of what has been reached. Wherever the next cell is unvisited, a record is
 * kept of the flight that came nearest to it, measured exactly, and that flight's timing is varied
 * for as long as it goes on improving. On a ledge, the record is for resource left. */
#include <math.h>

#include "base/number.h"
#include "search/core/strategy.h"
#include "search/route/elite_table.h"

enum {
    SEED_FLIGHTS = 4,  /* from each elite on the ground */
    MOST_OPEN = 512,   /* records being varied, before no more elites are flown from */
    MOST_HALVINGS = 4, /* of a strip */
    STRIPS = 2         /* records along one side of a cell */
};

typedef enum side { SIDE_UP, SIDE_LEFT, SIDE_RIGHT, SIDE_RESOURCE } side;

typedef struct attacker {
    records book;
    size_t next_elite;
    unsigned renewals;
    uint32_t cell; /* that `unvisited` is for */
    bool unvisited[SIDE_RESOURCE];
} attacker;

/* `value` is in player sizes, or in the whole range of the resource. */
static void offer(struct explorer *explorer, attacker *work, side which, int64_t column,
                  int64_t row, double value) {
    const pose *now = &explorer->stepper.now;
    uint64_t key =
        hash_add(pose_mode(now), (uint64_t)now->room << 8 | work->book.flying->class << 2 | which);
    records_offer(explorer, &work->book, hash_add(hash_add(key, (uint64_t)column), (uint64_t)row),
                  value);
}

static void look_around(const struct archive *archive, attacker *work) {
    static const int steps[SIDE_RESOURCE][2] = {{0, 1}, {-1, 0}, {1, 0}};
    work->cell = archive->here;
    const cell *in = &archive->cells.items[archive->here];
    for (side which = SIDE_UP; which < SIDE_RESOURCE; which++) {
        address next = in->address;
        next.column += steps[which][0];
        next.row += steps[which][1];
        bool rich = work->book.flying->class == SEED_RICH;
        work->unvisited[which] = rich ? archive_cell_at(archive, &next) == ARCHIVE_NONE
                                      : !archive_has_site(archive, &next);
    }
}

static void watch(struct explorer *explorer, void *memory) {
    attacker *work = memory;
    const struct stepper *stepper = &explorer->stepper;
    if (work->book.tick == 1 || explorer->archive.here != work->cell)
        look_around(&explorer->archive, work);
    const address *in = &explorer->archive.cells.items[work->cell].address;
    double x = stepper->now.x / stepper->unit_x, height = stepper->now.height / stepper->unit_y;
    double strips = STRIPS << (work->renewals < MOST_HALVINGS ? work->renewals : MOST_HALVINGS);
    if (work->unvisited[SIDE_UP])
        offer(explorer, work, SIDE_UP, grid_index(x * STRIPS), in->row, height);
    if (work->unvisited[SIDE_LEFT])
        offer(explorer, work, SIDE_LEFT, in->column, grid_index(height * strips), -x);
    if (work->unvisited[SIDE_RIGHT])
        offer(explorer, work, SIDE_RIGHT, in->column, grid_index(height * strips), x);
    double range = stepper->most_resource - stepper->least_resource;
    if (range > 0 && stepper->now.grounded && stepper->now.dy < 0)
        offer(explorer, work, SIDE_RESOURCE, in->column, in->row, stepper->now.resource / range);
}

static void fly_from_next_elite(struct explorer *explorer, attacker *work) {
    size_t number = work->next_elite++;
    const elite *from = &explorer->archive.elites.items[number];
    seed_class class = explorer_seed_class(explorer, from);
    unsigned count = class == SEED_NOT        ? 0
                     : from->at.pose.grounded ? SEED_FLIGHTS
                                              : number % 8 == 0;
    while (count--) {
        inputs moves = {0};
        flight_improvise(&explorer->stepper, &moves);
        records_fly(explorer, &work->book, &explorer->archive.elites.items[number].at, class,
                    moves);
    }
}

static turn take_turn(struct explorer *explorer, void *memory) {
    attacker *work = memory;
    work->book.watch = watch;
    work->book.context = work;
    /* An endless floor always has another elite, and the records must not wait for the last. */
    if (work->next_elite < explorer->archive.elites.count && work->book.open.count < MOST_OPEN) {
        fly_from_next_elite(explorer, work);
    } else if (work->book.open.count) {
        records_vary_open(explorer, &work->book);
    } else {
        return TURN_IDLE;
    }
    return TURN_WORKED;
}

static size_t bytes(const void *memory) {
    return records_bytes(&((const attacker *)memory)->book);
}

static void describe(const struct explorer *explorer, const void *memory, const char *unit,
                     string_list *lines) {
    (void)explorer, (void)unit;
    const attacker *work = memory;
    LIST_PUSH(lines, string_format("timing: %s whole flights, tuned tick by tick at the edge of "
                                   "what was reached",
                                   number_brief(work->book.flights).digits));
}

static void close_work(struct explorer *explorer, void *memory) {
    records_clear(explorer, &((attacker *)memory)->book);
}

/* Narrower strips tell apart flights that only just miss. */
static void renew(struct explorer *explorer, void *memory) {
    attacker *work = memory;
    close_work(explorer, work);
    work->next_elite = 0;
    work->renewals++;
}

const strategy frontier_strategy = {sizeof(attacker), take_turn,  bytes,
                                    describe,         close_work, renew};
