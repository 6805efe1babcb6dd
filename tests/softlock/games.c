/* Tiny games that trap the player when FAULTY is set. Most of the twins come close to doing so. */
#include <stddef.h>

#include "rules/arcade.h"

static const char basin[] = "S........G/###~~~####/###~~~####/##########/";

/* A pool (~) that is deeper than the swimming jump, and no way to die. */
static void pool(hero *self, uint32_t held) {
    bool stood = self->grounded;
    steer(self, held);
    if (stood && self->vy < 0 && tile_under(self) == '~' && FAULTY) self->vy = -6;
    move(self, hits_wall);
}

/* The same pool, whose water kills after a minute and a half. */
static void slow_death(hero *self, uint32_t held) {
    walk(self, tile_under(self) == '~' ? held & ~(uint32_t)JUMP : held);
    if (tile_under(self) == '~' && ++self->timer > 90 * HZ && !FAULTY) self->status = FH_DEAD;
}

/* And with one hard way out: a jump off the wall, on the tick at the top of a jump. */
static void hard_way(hero *self, uint32_t held) {
    bool stood = self->grounded, wet = tile_under(self) == '~';
    fh_box beside = {self->box.x + 1, self->box.y, self->box.w, self->box.h};
    bool kicks = wet && !stood && self->vy == 0 && held & ~self->held & ITEM && hits_wall(beside);
    steer(self, held);
    if (stood && self->vy < 0 && wet) self->vy = -5;
    if (kicks && !FAULTY) self->vy = -8;
    move(self, hits_wall);
}

/* And with a lift that calls every six seconds, or only the first time. */
static void lift(hero *self, uint32_t held) {
    bool wet = tile_under(self) == '~';
    steer(self, wet && self->grounded ? held & ~(uint32_t)JUMP : held);
    bool calls = self->ticks % (6 * HZ) == 6 * HZ - 1 && (!FAULTY || self->ticks < 6 * HZ);
    if (wet && calls) self->vy = -14;
    move(self, hits_wall);
}

/* And with a jet that needs fuel. The twin's tank refills. */
static void jet(hero *self, uint32_t held) {
    steer(self, tile_under(self) == '~' && self->grounded ? held & ~(uint32_t)JUMP : held);
    if (held & ITEM && self->count < 40) self->count++, self->vy = -3;
    if (!FAULTY && self->grounded && self->count) self->count--;
    move(self, hits_wall);
}

static void show_fuel(const hero *self, fh_view *view) {
    view->resource = 40 - self->count;
}

/* A pickup (+) that makes the player too tall for the gap that it lies in. */
static const char crawlway[] = ".........G/.....#####/S.......+#/##########/";

static void growth(hero *self, uint32_t held) {
    walk(self, held);
    fh_box grown = {self->box.x, self->box.y - 10, self->box.w, self->box.h + 10};
    if (tile_under(self) == '+' && !self->flag && (FAULTY || !hits_wall(grown)))
        self->box = grown, self->flag = true;
}

/* From column 5, a script walks the player right to column 8, and then talks for five seconds. It
 * never arrives from inside the pit, unless it hops. */
static const char stage[] = "............/S..........G/####..######/############/";

static void scripted_walk(hero *self, uint32_t held) {
    self->flag |= self->box.x >= 5 * TILE && !self->count;
    if (self->flag) held = RIGHT | (!FAULTY && self->ticks % 16 > 2 ? JUMP : 0);
    if (self->flag && self->box.x >= 8 * TILE) held = 0, self->flag = ++self->count < 5 * HZ;
    if (self->flag && !FAULTY) self->held = 0;
    walk(self, held);
}

/* A lever (!), off the route, that shuts the door (D). The twin's door opens when it is pushed. */
static const char gatehouse[] = "..........#../..........#../..........#../.!........#../"
                                "###.......#../....##....#../S.........D.G/#############/";

static bool hits_door(fh_box box) {
    return hits_wall(box) || tile_at(box.x + box.w - 0.01, box.y + box.h / 2) == 'D';
}

static void lever(hero *self, uint32_t held) {
    steer(self, held);
    self->flag |= tile_under(self) == '!';
    move(self, self->flag && self->box.x + self->box.w <= 10 * TILE && (FAULTY || !(held & ITEM))
                   ? hits_door
                   : hits_wall);
}

static void show_lever(const hero *self, fh_view *view) {
    view->mode = self->flag;
}

/* The same door, which a clock shuts. Only the count of ticks shows it. */
static void curfew(hero *self, uint32_t held) {
    steer(self, held);
    bool shut = self->ticks > 7 * HZ && self->box.x + self->box.w <= 10 * TILE;
    move(self, shut && (FAULTY || !(held & ITEM)) ? hits_door : hits_wall);
}

/* A pit whose kill line is missing. */
static void endless_fall(hero *self, uint32_t held) {
    walk(self, held);
    if (FAULTY && self->status == FH_DEAD) self->status = FH_PLAYING;
}

static void show_bounds(const hero *self, fh_view *view) {
    (void)self;
    view->bounds = (fh_box){0, -4 * TILE, columns * TILE, (rows + 14) * TILE};
}

const tiny_game tiny_games[] = {
    {"pool", basin, pool, NULL},
    {"slow-death", basin, slow_death, NULL},
    {"hard-way", basin, hard_way, NULL},
    {"lift", basin, lift, NULL},
    {"jet", basin, jet, show_fuel},
    {"growth", crawlway, growth, NULL},
    {"scripted-walk", stage, scripted_walk, NULL},
    {"lever", gatehouse, lever, show_lever},
    {"hidden-lever", gatehouse, lever, NULL},
    {"curfew", gatehouse, curfew, NULL},
    {"endless-fall", "S.....G/##..###/", endless_fall, show_bounds},
    {"walled-in", "..#../..#../..#../S.#.G/#####/", walk, NULL},
    {0},
};
