/* A game whose numbers are given their values in every usual way, for the tests of parameters. */
#include <stdbool.h>
#include <stdlib.h>

void end_frame(void);

#define DEFINED 2
const float constant = 3;
static float never_assigned = 4;
float gravity = 0.5f, unread = 1, from_set_up, from_start, scratch;
int lives = 3, won, ticks;
bool can_dash = true, grounded;

struct tuning {
    double jump;
    int coyote;
} tuning;

struct hero {
    float y, kick, copy_of_set_up, copy_of_jump, copy_of_start, copy_of_local;
} * hero;

volatile float seen[8];

__attribute__((noinline)) static void load_settings(void) {
    from_set_up = 6;
    tuning = (struct tuning){.jump = 7, .coyote = 8};
}

__attribute__((noinline)) static void start_level(void) {
    from_start = 9;
    hero->kick = 10;
    hero->copy_of_start = from_start;
}

int main(void) {
    float pace = 11;
    load_settings();
    hero = calloc(1, sizeof *hero);
    hero->kick = 10;
    hero->copy_of_set_up = from_set_up;
    hero->copy_of_jump = (float)tuning.jump;
    hero->copy_of_local = pace;
    for (;;) {
        end_frame();
        if (++ticks % 4 == 1) start_level();
        scratch = 12;
        hero->y += gravity + scratch + constant + never_assigned + DEFINED + (float)tuning.coyote;
        grounded = hero->y > 0;
        if (grounded && can_dash && !won) lives--;
        if (lives < -1000) won = 1;
        seen[0] = hero->kick + from_start;
    }
}
