/* Tiny games whose progress is a number that the view leaves out. FAULTY shuts the exit for good.
 */
#include <stddef.h>
#include <string.h>

#include "rules/arcade.h"

static const char corridor[] = "G...................S..........................!../"
                               "##################################################/";
static const char arena[] = "G.......S....!./###############/";

/* Walks, and wins at the exit only if it is open. */
static void walk_to_exit(hero *self, uint32_t held, bool open) {
    walk(self, held);
    if (!open) self->status = FH_PLAYING;
}

static bool lands_on_mark(hero *self, uint32_t held, bool open) {
    bool flew = !self->grounded;
    walk_to_exit(self, held, open);
    return flew && self->grounded && tile_under(self) == '!';
}

/* Returns how far the player pushes a crate, which can be jumped over and pushed back. */
static double push(hero *self, uint32_t held, double crate, double step, bool open) {
    double before = self->box.x;
    walk_to_exit(self, held, open);
    if (!self->grounded || self->box.x + self->box.w <= crate || self->box.x >= crate + 8) return 0;
    double way = before < crate ? step : -step;
    bool moves = held & (way > 0 ? RIGHT : LEFT) && crate + way >= 4 * TILE &&
                 crate + way <= (FAULTY ? 45 : 47) * TILE;
    double moved = moves ? way : 0;
    self->box.x = crate + moved + (way > 0 ? -self->box.w : 8);
    return moved;
}

/* The crate must go 40 tiles away from the exit, onto a plate (!). */
static const char yard[] = "G..S...........................................!.../"
                           "###################################################/";

static void crate(hero *self, uint32_t held) {
    int x = 7 * TILE + self->count;
    self->count += (int)push(self, held, x, 2, x >= 47 * TILE - 4);
}

static void float_crate(hero *self, uint32_t held) {
    float pushed;
    memcpy(&pushed, &self->count, sizeof pushed);
    double x = 7 * TILE + pushed;
    pushed += (float)push(self, held, x, 1.3, x >= 47 * TILE - 4);
    memcpy(&self->count, &pushed, sizeof pushed);
}

/* Twenty-one coins (o), as a set of bits. The faulty level wants one more. */
static const char vault[] = "....o.......o.........o.........o.......o../"
                            "..o...o...o...o...o.....o...o.....o...o..../"
                            "o.......o.......o...oS....o...o.....o.....G/"
                            "###########################################/";

static void coins(hero *self, uint32_t held) {
    walk_to_exit(self, held, __builtin_popcount((unsigned)self->count) == 21 + FAULTY);
    if (tile_under(self) == 'o') self->count |= 1 << (int)(self->box.x + 5) / (2 * TILE);
}

/* A boss (!) takes 100 stomps, each of which draws a random number. The faulty one stops at 99. */
static void hits(hero *self, uint32_t held) {
    if (!lands_on_mark(self, held, self->count == 100) || self->count == 100 - FAULTY) return;
    self->count++;
    self->timer = (int)((uint32_t)self->timer * 1664525u + 1013904223u);
}

/* The same, with health that goes down from 300. */
static void health(hero *self, uint32_t held) {
    if (self->ticks == 1) self->count = 300;
    if (lands_on_mark(self, held, !self->count) && self->count > FAULTY) self->count--;
}

/* Two bosses, far apart, who must both be beaten. */
static void two_bosses(hero *self, uint32_t held) {
    if (!lands_on_mark(self, held, self->count == 25 && self->timer == 25)) return;
    int *taken = self->box.x < 10 * TILE ? &self->count : &self->timer;
    *taken += *taken < 25 && !(FAULTY && self->count + self->timer == 49);
}

/* Thirty laps between two posts. They go on being counted, and the faulty exit never opens. */
static void laps(hero *self, uint32_t held) {
    walk_to_exit(self, held, self->count >= 30 && !FAULTY);
    if (tile_under(self) != (self->flag ? 'a' : 'b')) return;
    self->count += self->flag;
    self->flag = !self->flag;
}

/* A score for each stomp, and a count of jumps. Neither matters: the exit is open or shut. */
static void busy(hero *self, uint32_t held) {
    self->timer += held & ~self->held & JUMP && self->grounded;
    if (lands_on_mark(self, held, !FAULTY)) self->count += 50;
}

/* Likewise a random generator that the buttons drive, and a clock that the mark starts. */
static void dice(hero *self, uint32_t held) {
    walk_to_exit(self, held, !FAULTY);
    if (held) self->count = (int)((uint32_t)self->count * 1664525u + 1013904223u);
    self->timer += self->flag |= tile_under(self) == '!';
}

/* The time of the last stomp changes on the same ticks as their count. */
static void timed_hits(hero *self, uint32_t held) {
    if (!lands_on_mark(self, held, self->count == 100) || self->count == 100 - FAULTY) return;
    self->count++;
    self->timer = (int)self->ticks;
}

/* Likewise for 200 presses of a button, made anywhere. */
static void timed_presses(hero *self, uint32_t held) {
    bool pressed = held & ~self->held & ITEM;
    walk_to_exit(self, held, self->count == 200);
    if (!pressed || self->count == 200 - FAULTY) return;
    self->count++;
    self->timer = (int)self->ticks;
}

/* The time of the last jump means nothing, and the stomps open the exit. */
static void last_jump(hero *self, uint32_t held) {
    if (held & ~self->held & JUMP) self->timer = (int)self->ticks;
    if (lands_on_mark(self, held, self->count == 40) && self->count < 40 - FAULTY) self->count++;
}

/* The exit wants a code that no search will find. It may be tapped out at any time: the lock
 * remembers the last 32 ticks. A spring (~) throws the player out of the pit, unless FAULTY. */
static void code(hero *self, uint32_t held) {
    self->count = (int)((uint32_t)self->count << 1 | (held == ITEM));
    self->flag |= (uint32_t)self->count == 0xDB6DB6DB;
    walk_to_exit(self, held, self->flag);
    if (!FAULTY && tile_under(self) == '~') self->vy = -12;
}

const tiny_game tiny_games[] = {
    {"crate", yard, crate, NULL},
    {"float-crate", yard, float_crate, NULL},
    {"coins", vault, coins, NULL},
    {"hits", corridor, hits, NULL},
    {"health", arena, health, NULL},
    {"two-bosses", "G..!.......S.......!./#####################/", two_bosses, NULL},
    {"laps", "G....S.a......b./################/", laps, NULL},
    {"busy", arena, busy, NULL},
    {"dice", arena, dice, NULL},
    {"timed-hits", corridor, timed_hits, NULL},
    {"timed-presses", arena, timed_presses, NULL},
    {"last-jump", arena, last_jump, NULL},
    {"code", "....S.....G/..#########/..#########/~~#########/###########/", code, NULL},
    {0},
};
