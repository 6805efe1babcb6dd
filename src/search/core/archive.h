/* Go-Explore's archive: where the search has been, with states to go back to.
 *
 * A tile is a square of about the player's size, in one room. A site is a tile in one mode, and a
 * cell is a site with one set of inferred flags. As in MAP-Elites, a cell keeps an elite for each
 * way of moving (standing, rising to the left...): the state with the most flags, then the most
 * resource, then the fewest ticks. */
#pragma once

#include "search/core/modes.h"
#include "search/core/state_key.h"

#define ARCHIVE_NONE UINT32_MAX

enum {
    FEW_RANKS = 4,
    FEW_MODES = 8,
    AIR_KINDS = 3 * 3,
    ELITE_KINDS = AIR_KINDS + 3 * SPEED_CLASSES
};

typedef struct address {
    int64_t column, row;
    uint64_t mode;
    uint32_t room, flag_set;
} address;

typedef struct tile {
    uint32_t picks;
    uint32_t most_flags;
    uint32_t highest, lowest; /* of its cells, by rank */
    bool ground;
} tile;

typedef struct cell {
    address address;
    uint32_t tile, first_elite;
    uint32_t mode;          /* its number in `modes` */
    uint32_t counter_steps; /* as in the pose */
    uint32_t picks, visits;
    uint32_t steps;     /* the fewest cells crossed to get here, as far as has been seen */
    uint32_t entry;     /* the cell by which its room was entered */
    uint32_t distance;  /* the steps to that one, and the tiles from there in a straight line */
    uint32_t revivals;  /* times that a much better state has made it worth another look */
    uint32_t deaths;    /* rollouts that found it or began here, and died with no new ground */
    uint32_t waited;    /* ticks spent here waiting for the player to be able to move */
    double left, right; /* the extremes of x while grounded */
    bool ground;
    bool
        duplicate; /* it adds little to the older cells of its tile, so it is kept in less detail */
    uint32_t elites[ELITE_KINDS];
} cell;

typedef struct elite {
    checkpoint at;
    uint64_t style;        /* of the rollout that found it */
    double noted_resource; /* when it was added or last revived */
    uint32_t cell, next;   /* the next elite of that cell */
    uint32_t depth;        /* of the state, in ticks */
    uint32_t picks;
} elite;

struct archive {
    LIST(tile) tiles;
    LIST(cell) cells;
    LIST(elite) elites;
    LIST(uint32_t) news; /* cells added or revived, for cell selection to take */
    table tile_numbers, cell_numbers, sites;
    mode_ranks modes;

    uint32_t here, here_elite;   /* where the last visit was, or ARCHIVE_NONE */
    uint64_t style;              /* given to the elites that are found */
    uint64_t ground_found;       /* cells with ground, but for duplicates and poorer collections */
    uint64_t ground_tiles;       /* tiles with ground, in any mode */
    uint32_t farthest;           /* the cell of ground with the most steps */
    uint32_t most_distance;      /* of any of those */
    uint32_t highest;            /* the cell of most rank */
    uint32_t most_counter_steps; /* of any cell */
    uint32_t duplicates;
};

static inline address archive_address(const struct stepper *stepper, const pose *at) {
    return (address){grid_index(at->x / stepper->unit_x), grid_row(at->height / stepper->unit_y),
                     pose_mode(at), at->room, at->flag_set};
}

static inline bool address_equal(const address *a, const address *b) {
    return a->column == b->column && a->row == b->row && a->mode == b->mode && a->room == b->room &&
           a->flag_set == b->flag_set;
}

/* How much has been collected in a cell, or otherwise changed for good. */
static inline uint32_t archive_rank(const struct archive *archive, uint32_t number) {
    const cell *in = &archive->cells.items[number];
    return modes_rank(&archive->modes, in->mode) + in->counter_steps;
}

/* Whether there are too many ranks or sets to search the level in each. */
static inline bool archive_is_collecting(const struct archive *archive) {
    uint32_t rank = archive_rank(archive, archive->highest);
    return rank > FEW_RANKS || (rank > 2 && archive->modes.all.count > FEW_MODES);
}

/* The number of the cell or tile, or ARCHIVE_NONE. */
uint32_t archive_cell_at(const struct archive *archive, const address *where);
uint32_t archive_tile_at(const struct archive *archive, const address *where);

/* Whether there is a cell at `where` with any flag set. */
bool archive_has_site(const struct archive *archive, const address *where);

/* Moves `here` to the cell at `where`, adding it if it is new. */
void archive_enter(struct archive *archive, const struct stepper *stepper, const address *where);

/* Offers the stepper's state to the cell `here`. */
void archive_offer(struct archive *archive, struct stepper *stepper);

size_t archive_bytes(const struct archive *archive);
void archive_free(struct archive *archive, struct stepper *stepper);
