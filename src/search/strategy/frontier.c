/* Frontier hill climb: pushes on the edge of what has been reached. Wherever the next cell is
 * unvisited, an elite table keeps the trajectory that came nearest to it, measured exactly, and
 * climbs on that trajectory's timing. On a ledge, it keeps the one with most resource left. */
#include "base/number.h"
#include "search/route/elite_table.h"
#include "search/strategy/strategy.h"

enum {
    GROUND_SEEDS = 4,   /* random trajectories from each elite on the ground */
    AIR_SEED_EVERY = 8, /* elites in the air, of which one gets one */
    MOST_OPEN = 512,    /* climbs under way, before no more are seeded */
    STRIPS = 2,         /* climbs along one side of a cell */
    MOST_HALVINGS = 4   /* of a strip: one for each restart */
};

typedef enum side { SIDE_UP, SIDE_LEFT, SIDE_RIGHT, SIDE_RESOURCE } side;

typedef struct frontier {
    elite_table elites;
    size_t next_seed; /* in the archive's elites */
    unsigned restarts;
    uint32_t cell; /* that `unvisited` is for */
    bool unvisited[SIDE_RESOURCE];
} frontier;

/* `score` is in player sizes, or in the whole range of the resource. */
static void offer(struct explorer *explorer, frontier *self, side which, int64_t column,
                  int64_t row, double score) {
    const pose *now = &explorer->stepper.now;
    uint64_t key = hash_add(pose_mode(now),
                            (uint64_t)now->room << 8 | self->elites.playing->class << 2 | which);
    key = hash_add(hash_add(key, (uint64_t)column), (uint64_t)row);
    elite_table_offer(explorer, &self->elites, key, score);
}

static void look_around(const struct archive *archive, frontier *self) {
    static const int steps[SIDE_RESOURCE][2] = {{0, 1}, {-1, 0}, {1, 0}};
    bool rich = self->elites.playing->class == SEED_RICH;
    self->cell = archive->here;
    for (side which = SIDE_UP; which < SIDE_RESOURCE; which++) {
        address next = archive->cells.items[archive->here].address;
        next.column += steps[which][0];
        next.row += steps[which][1];
        self->unvisited[which] = rich ? archive_cell_at(archive, &next) == ARCHIVE_NONE
                                      : !archive_has_site(archive, &next);
    }
}

static void watch(struct explorer *explorer, void *context) {
    frontier *self = context;
    const struct stepper *stepper = &explorer->stepper;
    if (self->elites.playing->tick == 1 || explorer->archive.here != self->cell)
        look_around(&explorer->archive, self);
    const address *in = &explorer->archive.cells.items[self->cell].address;
    double x = stepper->now.x / stepper->unit_x, height = stepper->now.height / stepper->unit_y;
    double strips = STRIPS << (self->restarts < MOST_HALVINGS ? self->restarts : MOST_HALVINGS);
    if (self->unvisited[SIDE_UP])
        offer(explorer, self, SIDE_UP, grid_index(x * STRIPS), in->row, height);
    if (self->unvisited[SIDE_LEFT])
        offer(explorer, self, SIDE_LEFT, in->column, grid_index(height * strips), -x);
    if (self->unvisited[SIDE_RIGHT])
        offer(explorer, self, SIDE_RIGHT, in->column, grid_index(height * strips), x);
    double range = stepper_resource_range(stepper);
    if (range > 0 && stepper->now.grounded && stepper->now.dy < 0)
        offer(explorer, self, SIDE_RESOURCE, in->column, in->row, stepper->now.resource / range);
}

static turn take_turn(struct explorer *explorer, void *memory) {
    frontier *self = memory;
    self->elites.watch = watch;
    self->elites.context = self;
    /* An endless floor always has another elite, so the climbs cannot wait for the last. */
    if (self->next_seed < explorer->archive.elites.count && self->elites.open.count < MOST_OPEN) {
        size_t number = self->next_seed++;
        const elite *from = &explorer->archive.elites.items[number];
        seed_class class = explorer_seed_class(explorer, from);
        if (class == SEED_NOT) return TURN_WORKED;
        unsigned count = from->at.pose.grounded ? GROUND_SEEDS : number % AIR_SEED_EVERY == 0;
        while (count--) {
            /* Playing may move the archive's elites, so `from` is stale. */
            trajectory *trial = trajectory_new(&explorer->archive.elites.items[number].at, class);
            trajectory_improvise(&explorer->stepper, &trial->moves);
            elite_table_play(explorer, &self->elites, trial);
        }
    } else if (self->elites.open.count) {
        elite_table_vary_open(explorer, &self->elites);
    } else {
        return TURN_IDLE;
    }
    return TURN_WORKED;
}

static size_t bytes(const void *memory) {
    return elite_table_bytes(&((const frontier *)memory)->elites);
}

static char *describe(const struct explorer *explorer, const void *memory, const char *unit) {
    (void)explorer, (void)unit;
    const frontier *self = memory;
    return string_format("timing: %s trajectories, tuned tick by tick by hill climbing at "
                         "the edge of what was reached",
                         number_brief(self->elites.played).digits);
}

static void close_work(struct explorer *explorer, void *memory) {
    elite_table_clear(explorer, &((frontier *)memory)->elites);
}

/* Narrower strips tell apart trajectories that only just miss. */
static void restart(struct explorer *explorer, void *memory) {
    frontier *self = memory;
    elite_table_clear(explorer, &self->elites);
    self->next_seed = 0;
    self->restarts++;
}

const strategy frontier_strategy = {sizeof(frontier), take_turn,  bytes,
                                    describe,         close_work, restart};
