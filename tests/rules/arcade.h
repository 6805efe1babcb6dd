/* A cabinet for tiny games. Each is a map and a `tick` of a few lines, built from the moves below,
 * and has one planted fault that FAULTY turns on. The level's name chooses the game.
 *
 * The state counts ticks and there is no `key`, so no two ticks look the same and nothing can be
 * proved. In a map, S is the start, G the goal, # a wall and ^ spikes; the rest is up to the game.
 */
#ifndef RULES_ARCADE_H
#define RULES_ARCADE_H

#include <foothold/game.h>

enum { TILE = 16, HZ = 30 };
enum { LEFT = 1, RIGHT = 2, JUMP = 4, ITEM = 8 };

typedef struct hero {
    fh_box box;
    double vx, vy;
    uint32_t ticks, held;
    int timer, count; /* for a game's own use, and not in the view */
    uint8_t status;
    bool grounded, flag; /* `flag` is not in the view either */
} hero;

typedef struct tiny_game {
    const char *name;
    const char *map; /* rows, each ended by '/' */
    void (*tick)(hero *self, uint32_t held);
    void (*observe)(const hero *self, fh_view *view); /* optional: adds to the view */
} tiny_game;

/* The games of this module, ended by {0}. */
extern const tiny_game tiny_games[];

extern bool FAULTY;
extern int columns, rows;

/* Beyond the map there are walls to each side, and air above and below. */
char tile_at(double x, double y);
char tile_under(const hero *self); /* its middle */
bool hits_wall(fh_box box);

/* Runs at 4 px a tick, jumps 36 px from the ground, and falls at up to 14. */
void steer(hero *self, uint32_t held);

/* Moves by the velocity, until `blocked`. Then wins on G, and dies on spikes or below the map. */
void move(hero *self, bool (*blocked)(fh_box box));

/* Both, against walls. */
void walk(hero *self, uint32_t held);

#endif
