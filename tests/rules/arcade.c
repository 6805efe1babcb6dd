#include "arcade.h"

#include <math.h>
#include <string.h>

bool FAULTY;
int columns, rows;

static const tiny_game *playing;

char tile_at(double x, double y) {
    if (!(x >= 0 && x < columns * TILE)) return '#';
    if (!(y >= 0 && y < rows * TILE)) return '.';
    return playing->map[(int)y / TILE * (columns + 1) + (int)x / TILE];
}

char tile_under(const hero *self) {
    return tile_at(self->box.x + self->box.w / 2, self->box.y + self->box.h / 2);
}

bool hits_wall(fh_box box) {
    double right = box.x + box.w - 0.01, bottom = box.y + box.h - 0.01;
    return tile_at(box.x, box.y) == '#' || tile_at(right, box.y) == '#' ||
           tile_at(box.x, bottom) == '#' || tile_at(right, bottom) == '#';
}

void steer(hero *self, uint32_t held) {
    double wanted = (((held & RIGHT) != 0) - ((held & LEFT) != 0)) * 4;
    self->vx += (wanted > self->vx) - (wanted < self->vx);
    if (held & ~self->held & JUMP && self->grounded) self->vy = -9;
    if (!(held & JUMP) && self->vy < -3) self->vy = -3;
    if (self->vy < 14) self->vy++;
}

/* True if something was in the way. The body then goes as far as it can. */
static bool slide(hero *self, double *position, double *speed, bool (*blocked)(fh_box box)) {
    double from = *position, step = *speed > 0 ? 1 : -1;
    *position += *speed;
    if (*speed == 0 || !blocked(self->box)) return false;
    *position = from + step;
    for (int left = (int)fabs(*speed); left && !blocked(self->box); left--) *position += step;
    *position -= step;
    *speed = 0;
    return true;
}

void move(hero *self, bool (*blocked)(fh_box box)) {
    bool falling = self->vy > 0;
    slide(self, &self->box.x, &self->vx, blocked);
    self->grounded = slide(self, &self->box.y, &self->vy, blocked) && falling;
    if (tile_under(self) == 'G') self->status = FH_WON;
    if (tile_under(self) == '^' || self->box.y > (rows + 8) * TILE) self->status = FH_DEAD;
}

void walk(hero *self, uint32_t held) {
    steer(self, held);
    move(self, hits_wall);
}

static const char *start(void *state, const char *level, uint64_t seed) {
    (void)seed;
    for (playing = tiny_games; playing->name && strcmp(playing->name, level) != 0;) playing++;
    if (!playing->name) return "there is no such game";
    columns = (int)strcspn(playing->map, "/");
    rows = (int)strlen(playing->map) / (columns + 1);
    int at = (int)strcspn(playing->map, "S"), column = at % (columns + 1), row = at / (columns + 1);
    ((hero *)state)->box = (fh_box){column * TILE + 3, row * TILE + 2, 10, 14};
    return NULL;
}

static void tick(void *state, uint32_t held) {
    hero *self = state;
    self->ticks++;
    if (self->status == FH_PLAYING) playing->tick(self, held);
    self->held = held;
}

static void observe(const void *state, fh_view *view) {
    const hero *self = state;
    *view = (fh_view){.status = (fh_status)self->status,
                      .player = self->box,
                      .grounded = self->grounded,
                      .vx = self->vx,
                      .vy = self->vy};
    if (playing->observe) playing->observe(self, view);
}

const fh_game *foothold_game(void) {
    static const char *const buttons[] = {"left", "right", "jump", "item", NULL};
    static const fh_param params[] = {FH_PARAM(FAULTY), {0}};
    static const fh_game game = {.version = FH_GAME_VERSION,
                                 .name = "arcade",
                                 .tick_hz = HZ,
                                 .buttons = buttons,
                                 .params = params,
                                 .state_size = sizeof(hero),
                                 .start = start,
                                 .tick = tick,
                                 .observe = observe};
    return &game;
}
