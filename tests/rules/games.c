/* Tiny games that break a rule when FAULTY is set, and keep it otherwise. */
#include <math.h>
#include <stddef.h>

#include "arcade.h"

static void within_the_map(const hero *self, fh_view *view) {
    (void)self;
    view->bounds = (fh_box){0, -4 * TILE, columns * TILE, (rows + 4) * TILE};
}

/* A floor (=) that is tested only in its top 4 px, unless the fall is slow. Only the greatest speed
 * is too fast, and only a jump from the top ledge reaches that. */
static const char tower[] =
    "........../S........G/###...####/........../........../........../=========^/";

static double floor_depth;

static bool hits_thin_floor(fh_box box) {
    double feet = box.y + box.h - 0.01;
    return hits_wall(box) || (tile_at(box.x, feet) == '=' && fmod(feet, TILE) < floor_depth);
}

static void thin_floor(hero *self, uint32_t held) {
    steer(self, held);
    floor_depth = FAULTY && self->vy >= 14 ? 4 : TILE;
    move(self, hits_thin_floor);
    if (self->box.x > (columns - 1) * TILE && self->box.y > 3 * TILE) self->status = FH_DEAD;
}

/* No roof, and a look-up that wraps round outside the map. Only a full jump from the very edge of
 * the highest ledge gets on top of the wall. */
static const char roofless[] = "............../#............./#............./#..##........./"
                               "#............./#......##...../#..S.........G/##############/";

static bool hits_wrapped_wall(fh_box box) {
    if (box.x < 0) box.x += (columns - 2) * TILE;
    return hits_wall(box);
}

static void no_roof(hero *self, uint32_t held) {
    steer(self, held);
    move(self, FAULTY ? hits_wrapped_wall : hits_wall);
}

/* A headwind (<) that only the item's boots can walk against. The first ticks of a jump forget it.
 */
static const char corridor[] = "###########/...<<<<..../S..<<<<...G/###########/";

static void headwind(hero *self, uint32_t held) {
    steer(self, held);
    bool sheltered = held & ITEM || (FAULTY && self->vy < -3);
    if (tile_under(self) == '<' && !sheltered && self->vx > -1) self->vx = self->grounded ? 0 : -1;
    if (tile_under(self) == '<' && FAULTY && self->vy < -3 && held & RIGHT) self->vx = 4;
    move(self, hits_wall);
}

/* A ledge for the item's high jump. A jump at full speed goes higher than a standing one. */
static const char ledge[] = ".........G/.......###/.......###/S......###/##########/";

static void high_ledge(hero *self, uint32_t held) {
    bool stood = self->grounded;
    steer(self, held);
    if (stood && self->vy < 0 && held & ITEM) self->vy = -12;
    if (stood && self->vy < 0 && fabs(self->vx) == 4) self->vy -= FAULTY ? 2 : 1;
    move(self, hits_wall);
}

/* The same ledge, which must not need the item. The fault is a clean-up that took the boost away.
 */
static void lost_boost(hero *self, uint32_t held) {
    bool stood = self->grounded;
    steer(self, held);
    if (stood && self->vy < 0 && held & ITEM) self->vy = -12;
    if (stood && self->vy < 0 && fabs(self->vx) == 4 && !FAULTY) self->vy -= 2;
    move(self, hits_wall);
}

/* A gap that needs a boost (>), and the same clean-up. */
static const char gap[] = "S..>...........G/####.......#####/";

static void boosted_gap(hero *self, uint32_t held) {
    steer(self, held);
    if (tile_under(self) == '>' && !FAULTY) self->timer = 24;
    if (self->timer) self->timer--, self->vx = 8;
    move(self, hits_wall);
}

static const char hall[] = "............/............/S..........G/############/";

/* The item dashes the way that the player is going, which at the top of a straight jump is no way.
 */
static void dash(hero *self, uint32_t held) {
    steer(self, held);
    double speed = sqrt(self->vx * self->vx + self->vy * self->vy);
    bool dashes = held & ~self->held & ITEM && !self->grounded && !self->flag;
    self->flag = !self->grounded && (self->flag || dashes);
    if (dashes && (FAULTY || speed > 0)) self->vx = round(self->vx / speed * 8);
    if (!isnan(self->vx)) move(self, hits_wall);
}

/* The item flaps, twice a flight. A flap on the fourth tick after another is not counted. */
static void flap(hero *self, uint32_t held) {
    steer(self, held);
    self->timer++;
    if (self->grounded) self->count = 0;
    if (held & ~self->held & ITEM && self->count < 2) {
        self->count += !(FAULTY && self->timer == 4);
        self->vy = -2;
        self->timer = 0;
    }
    move(self, hits_wall);
}

static void say_only_where(const hero *self, fh_view *view) {
    *view = (fh_view){.status = view->status, .player = self->box};
}

/* A jump on the very tick of landing gains speed, so the fastest finish is a chain of them. */
static const char track[] =
    "......................../S......................G/########################/";

static void hop(hero *self, uint32_t held) {
    bool stood = self->grounded;
    self->timer = stood ? self->timer + 1 : 0;
    self->vx = fmin(self->vx, 4);
    steer(self, held);
    if (self->timer > 1 || self->vx < 4) self->count = 0;
    if (FAULTY && self->timer == 1 && self->vy < 0 && self->count < 4) self->count++;
    self->vx += self->count;
    move(self, hits_wall);
}

/* Three shots, and a check for the last one that is missing in the air. */
static void shoot(hero *self, uint32_t held) {
    if (held & ~self->held & ITEM && (self->count < 3 || (FAULTY && self->vy > 3))) self->count++;
    walk(self, held);
}

static void count_shots(const hero *self, fh_view *view) {
    view->broken = self->count > 4   ? "ammunition is -2"
                   : self->count > 3 ? "ammunition is -1"
                                     : NULL;
}

/* Bounds that a float misses by its last digit, and a pit that kills as the player leaves them. */
static void pit(hero *self, uint32_t held) {
    walk(self, held);
    if (self->box.y + self->box.h > (rows + FAULTY) * TILE) self->status = FH_DEAD;
}

static void in_floats(const hero *self, fh_view *view) {
    const fh_box *box = &self->box;
    view->player = (fh_box){(float)(box->x * 0.1 + 100.1), (float)(box->y * 0.1), 1, (float)1.4};
    view->bounds = (fh_box){100.1, -10, columns * 1.6, rows * 1.6 + 10};
}

/* The item pauses. The fault is a flap whose cool-down runs on in the pause. */
static void pause_and_flap(hero *self, uint32_t held) {
    uint32_t pressed = held & ~self->held;
    if (pressed & ITEM) self->flag = !self->flag;
    if (self->timer && (FAULTY || !self->flag)) self->timer--;
    if (self->flag) return;
    if (pressed & JUMP && !self->grounded && !self->timer) self->vy = -9, self->timer = 40;
    walk(self, held | JUMP * (self->vy < 0));
}

/* The item pauses a tick late, and jump resumes. The fault is a snag (S) that catches a fast fall.
 */
static void pause_and_snag(hero *self, uint32_t held) {
    uint32_t pressed = held & ~self->held;
    if (self->flag && pressed & JUMP) self->flag = false, self->timer = 0;
    if (self->flag && self->timer++) return;
    if (pressed & ITEM) self->flag = true;
    if (!(FAULTY && self->vy > 6 && tile_under(self) == 'S')) walk(self, held);
}

/* One press of the item stops the player in the air until the next, as a pause would. With the
 * fault, it is a hover, which ends the jump. */
static void hover(hero *self, uint32_t held) {
    if (held & ~self->held & ITEM) self->flag = !self->flag;
    if (self->flag && FAULTY) self->vy = 0;
    if (!self->flag) walk(self, held);
}

/* A door (D) that opens for the key (K). With the fault, the item also opens it in mid-air. */
static const char locked[] = "################/........D......./K....S..D......G/################/";

static bool door_is_shut;

static bool hits_door(fh_box box) {
    return hits_wall(box) ||
           (door_is_shut && (tile_at(box.x, box.y) == 'D' || tile_at(box.x + box.w, box.y) == 'D'));
}

static void key_and_door(hero *self, uint32_t held) {
    if (tile_under(self) == 'K') self->flag = true;
    door_is_shut = !self->flag && !(FAULTY && held & ITEM && !self->grounded);
    steer(self, held);
    move(self, hits_door);
}

/* Looking left is a mode too, which comes and goes. */
static void show_key(const hero *self, fh_view *view) {
    view->mode = self->flag | (self->vx < 0 && !self->flag) << 1;
}

/* The way leads round a long floor, with no mode to tell. The item runs at twice the speed, and
 * with the fault it drops through a hatch (D). */
static const char hairpin[] = "............................../S............................./"
                              "####D#######################../............................../"
                              "G............................./##############################/";

static bool hits_hatch(fh_box box) {
    return hits_wall(box) || (door_is_shut && (tile_at(box.x, box.y + box.h - 0.01) == 'D' ||
                                               tile_at(box.x, box.y) == 'D'));
}

static void hatch(hero *self, uint32_t held) {
    door_is_shut = true;
    door_is_shut = !hits_hatch(self->box) && !(FAULTY && held & ITEM);
    steer(self, held);
    double speed = self->vx;
    if (held & ITEM) self->vx *= 2;
    move(self, hits_hatch);
    if (self->vx != 0) self->vx = speed;
}

const tiny_game tiny_games[] = {
    {"paused-snag", hall, pause_and_snag, NULL},
    {"paused-flap", hall, pause_and_flap, NULL},
    {"hover", hall, hover, NULL},
    {"key-and-door", locked, key_and_door, show_key},
    {"hatch", hairpin, hatch, NULL},
    {"thin-floor", tower, thin_floor, within_the_map},
    {"no-roof", roofless, no_roof, within_the_map},
    {"headwind", corridor, headwind, NULL},
    {"high-ledge", ledge, high_ledge, NULL},
    {"lost-boost", ledge, lost_boost, NULL},
    {"boosted-gap", gap, boosted_gap, NULL},
    {"dash", hall, dash, within_the_map},
    {"flap", hall, flap, NULL},
    {"flap-unsaid", hall, flap, say_only_where},
    {"flap-far", track, flap, NULL},
    {"hop", track, hop, NULL},
    {"shoot", hall, shoot, count_shots},
    {"pit", "S....G./##.####/", pit, in_floats},
    {0},
};
