/* Replaced by search/route/elite_table.h. Goes when its last user has moved. */
#ifndef SEARCH_ROUTE_RECORDS_H
#define SEARCH_ROUTE_RECORDS_H

#include "search/core/explorer.h"

/* Called after each tick of a flight that does not end the run. */
typedef void flight_watcher(struct explorer *explorer, void *context);

/* A second or so of random inputs, added to `moves`. */
void flight_improvise(struct stepper *stepper, inputs *moves);

/* Plays `moves` from `base`, holding the last input until the player lands. Afterwards `moves` is
 * what was played. */
void flight_play(struct explorer *explorer, const checkpoint *base, inputs *moves,
                 flight_watcher *watch, void *context);
typedef struct flight {
    checkpoint base;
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

/* Zero it, and set `watch` and `context` before the first flight. */
typedef struct records {
    flight_watcher *watch;
    void *context;
    bool repeats; /* also vary a flight by playing its last moments over and over */

    table numbers;
    LIST(record) all;
    LIST(uint32_t) open; /* records with tries left */
    uint32_t highest;    /* the record with the greatest value */
    uint64_t flights;

    flight *flying;
    uint32_t tick, takeoff; /* of that flight; the watcher first sees tick 1 */
} records;

/* For the watcher: the present flight claims the record `key`. A gain under 1e-4 is none. */
void records_offer(struct explorer *explorer, records *book, uint64_t key, double value);

/* Flies `moves`, which it takes, from `base`. */
void records_fly(struct explorer *explorer, records *book, const checkpoint *base, seed_class class,
                 inputs moves);

/* Flies a variation on one of the open records, or on the highest. There must be one. */
void records_vary_open(struct explorer *explorer, records *book);
void records_vary_highest(struct explorer *explorer, records *book);

size_t records_bytes(const records *book);

/* Forgets every record. The book can be used again. */
void records_clear(struct explorer *explorer, records *book);

#endif
