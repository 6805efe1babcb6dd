/* Where the search has been, on a grid of about the player's size, with states to go back to.
 *
 * A spot is a square of the grid in one room. A place is a spot in one mode and layer. A cell is
 * one way of being in a place (standing, rising to the left...), and holds the best state seen so:
 * the one with the most facts, then the most resource, then the fewest ticks. */
#ifndef SEARCH_ATLAS_H
#define SEARCH_ATLAS_H

#include "search/walker.h"

#define ATLAS_NONE UINT32_MAX

enum { AIR_KINDS = 3 * 3, CELL_KINDS = AIR_KINDS + 3 * 5 };

typedef struct address {
    int64_t column, row;
    uint64_t mode;
    uint32_t room, layer;
} address;

typedef struct spot {
    uint32_t picks;
    uint32_t places;
    uint32_t most_mode_bits, most_facts;
    bool ground;
} spot;

typedef struct place {
    address address;
    uint32_t spot, first_cell;
    uint32_t picks, visits;
    uint32_t steps;     /* the fewest places crossed to get here, as far as has been seen */
    uint32_t revivals;  /* times that a much better state has made it worth another look */
    uint32_t waited;    /* ticks spent here waiting for the player to be able to move */
    double left, right; /* the extremes of x while grounded */
    bool ground;
    bool echo; /* differs from an older place only in its layer, so it is kept in less detail */
    uint32_t cells[CELL_KINDS];
} place;

typedef struct cell {
    mark at;
    uint64_t style;        /* of the rollout that found it */
    double noted_resource; /* when it was added or last revived */
    uint32_t place, next;  /* the next cell of that place */
    uint32_t depth;        /* of the state, in ticks */
    uint32_t picks;
} cell;

typedef struct atlas {
    LIST(spot) spots;
    LIST(place) places;
    LIST(cell) cells;
    LIST(uint32_t) news; /* places added or revived, for the explorer to take */
    table spot_numbers, place_numbers, sites;

    uint32_t here, here_cell; /* where the last visit was, or ATLAS_NONE */
    uint64_t style;           /* given to the cells that are found */
    uint64_t ground_found;    /* places with ground, echoes aside */
    uint32_t farthest;        /* the one of those with the most steps */
    uint32_t echoes;
} atlas;

static inline address atlas_address(const walker *walk, const pose *at) {
    /* Rows are offset, so that ground at a round height is not on the line between two. */
    return (address){grid_index(at->x / walk->unit_x), grid_index(at->height / walk->unit_y + 0.37),
                     pose_mode(at), at->room, at->layer};
}

static inline bool address_equal(const address *a, const address *b) {
    return a->column == b->column && a->row == b->row && a->mode == b->mode && a->room == b->room &&
           a->layer == b->layer;
}

/* The number of the place or spot, or ATLAS_NONE. */
uint32_t atlas_place_at(const atlas *map, const address *where);
uint32_t atlas_spot_at(const atlas *map, const address *where);

/* Whether there is a place at `where` in any layer. */
bool atlas_has_site(const atlas *map, const address *where);

/* Moves `here` to the place at `where`, adding it if it is new. */
void atlas_enter(atlas *map, const walker *walk, const address *where);

/* Offers the walker's state to the place `here`. */
void atlas_offer(atlas *map, walker *walk);

size_t atlas_bytes(const atlas *map);
void atlas_free(atlas *map, walker *walk);

#endif
