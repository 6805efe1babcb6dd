/* A level of puff: rectangles from a Tiled map, told apart by their class. */
#ifndef PUFF_LEVEL_H
#define PUFF_LEVEL_H

#include <foothold/body.h>

enum { TICK_HZ = 60, MAX_PIECES = 256, MAX_NEARBY = 31, MAX_COLUMNS = 1024, COLUMN_WIDTH = 32 };

enum { MAX_COINS = 64 };

typedef enum piece_kind { GROUND, PLANK, THORNS, DOOR, KEY } piece_kind;

typedef struct piece {
    piece_kind kind;
    fh_box box;
    double dx, dy; /* how far it travels before it turns back */
} piece;

typedef struct coin {
    char name[24];
    fh_box box;
} coin;

/* The pieces that a hero whose left side is in one strip of the level can meet within a tick. */
typedef struct column {
    uint8_t count, pieces[MAX_NEARBY];
} column;

typedef struct level {
    char title[64];
    double width, height;
    fh_box start, flag;
    uint32_t period; /* ticks in which each moving piece goes there and back; 1 if none moves */
    size_t piece_count;
    piece pieces[MAX_PIECES];
    size_t coin_count;
    coin coins[MAX_COINS];
    column columns[MAX_COLUMNS];
} level;

/* Reads the map at `path` for a hero who is `width` wide and walks `stride` in a tick. Returns
 * NULL, or a message that lasts until the next call. */
const char *level_load(level *stage, const char *path, double width, double stride);

static inline bool piece_moves(const piece *part) {
    return part->dx != 0 || part->dy != 0;
}

/* Where a piece is, `phase` ticks into the period. It rests for an eighth of that at each end. */
static inline fh_box piece_box(const level *stage, const piece *part, uint32_t phase) {
    uint32_t away = phase < stage->period - phase ? phase : stage->period - phase;
    double gone = (16.0 * away - stage->period) / (6.0 * stage->period);
    gone = gone < 0 ? 0 : gone > 1 ? 1 : gone;
    fh_box box = part->box;
    box.x += part->dx * gone;
    box.y += part->dy * gone;
    return box;
}

#endif
