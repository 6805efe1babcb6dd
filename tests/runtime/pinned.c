/* A little game on the whole runtime, played with the same timestamped input on many displays.
 * Prints one hash of its state on every tick, or fails if the displays disagree. pinned.cmake
 * builds it with each compiler, and holds the hash. */
#include <inttypes.h>
#include <stdio.h>

#include <foothold/anim.h>
#include <foothold/loop.h>

enum { LEFT = 1, RIGHT = 2, JUMP = 4, TICKS = 3000, EVENTS = 600 };

static const fh_anim_frame frames[] = {{1, 3}, {2, 5}, {0}};
static const fh_anim_state states[] = {{frames, .sets_vx = true},
                                       {frames, .sets_vx = true, .vx = 331.7}};
static const fh_anim_rule rules[] = {{0, 1, .when = RIGHT},
                                     {1, 0, .unless = RIGHT, .at_end = true}};
static const fh_anim_table table = {states, 2, rules, 2};

typedef struct game {
    fh_body hero;
    fh_anim anim;
    fh_solid solids[3];
    uint64_t hash;
} game;

static uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state >> 33;
}

static double unit(uint64_t *state) {
    return (double)next_random(state) / 2147483648.0;
}

static void hash_bytes(uint64_t *hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3u;
}

static int on_tick(void *context, fh_tick *tick) {
    game *self = context;
    if (tick->number >= TICKS) return 0;
    fh_anim_tick(&self->anim, &table, tick->held);
    fh_anim_drive(&self->anim, &table, tick->held & LEFT, &self->hero);
    if (tick->pressed & JUMP && self->hero.contacts & FH_BODY_GROUNDED) self->hero.vy = -790;
    fh_solid *ferry = &self->solids[0];
    ferry->vx = tick->number / 100 % 2 ? -77.7 : 77.7;
    fh_world world = {2300, 700, {0, 0, 600, 300}, 16, self->solids, 3};
    fh_body_step(&self->hero, &world, tick->seconds);
    ferry->box.x += ferry->vx * tick->seconds;
    hash_bytes(&self->hash, &self->hero, sizeof self->hero);
    hash_bytes(&self->hash, &self->anim, sizeof self->anim);
    return 0;
}

static uint64_t play(const fh_event *events, double hz, double unevenness) {
    game self = {.hero.box = {40, 200, 26, 38},
                 .solids = {{.box = {100, 210, 120, 12}, .one_way = true},
                            {.box = {380, 230, 50, 60}},
                            {.box = {200, 90, 200, 20}}}};
    fh_loop loop;
    fh_loop_init(&loop, NULL);
    uint64_t random = (uint64_t)hz;
    size_t first = 0;
    for (double wall = 7; fh_loop_metrics(&loop).ticks < TICKS;) {
        double now = wall + 0.002 * (unit(&random) - 0.5);
        size_t end = first;
        while (end < EVENTS && events[end].time <= now) end++;
        fh_loop_frame(&loop, &(fh_frame){now, events + first, end - first}, on_tick, &self);
        first = end;
        wall += (1 + unevenness * (unit(&random) - 0.5)) / hz;
    }
    return fh_loop_metrics(&loop).dropped_ticks ? 0 : self.hash;
}

int main(void) {
    static const double rates[] = {30, 50, 59.94, 60, 75, 90, 120, 144, 165, 240, 360};
    static fh_event events[EVENTS];
    uint64_t random = 1;
    uint32_t down = 0;
    for (size_t i = 0; i < EVENTS; i++) {
        uint32_t button = (uint32_t)(next_random(&random) % 3);
        down ^= 1u << button;
        double time = (i ? events[i - 1].time : 7.1) + 0.16 * unit(&random);
        events[i] = (fh_event){time, button, down >> button & 1, down >> button & 1};
    }
    uint64_t hash = play(events, 60, 0);
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        if (play(events, rates[i], 0) == hash && play(events, rates[i], 1) == hash) continue;
        fprintf(stderr, "the game differs at %g Hz\n", rates[i]);
        return 1;
    }
    printf("%016" PRIx64, hash);
    return 0;
}
