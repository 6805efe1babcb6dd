#include "target/engine/window.h"

#include <stdio.h>
#include <string.h>

#include "target/engine/tell.h"

static struct {
    driver driver;
    const fh_game *game;
    void (*give)(const char *command);
    game_status *status;
    fh_view view;
    window_controls *done; /* while showing */
} window;

static const fh_view *observe(driver *unused) {
    (void)unused;
    window.game->observe(NULL, &window.view);
    return &window.view;
}

static const fh_view *step(driver *self, uint32_t held) {
    window.status->call = CALL_TICK;
    window.status->calls++;
    window.game->tick(NULL, held);
    window.status->call = CALL_NONE;
    return observe(self);
}

/* This is no call of the game's: a hidden window may wait without end for its display, and a crash
 * in a graphics driver is not one that a replay would show. */
static void show(driver *unused, double seconds, const char *title, window_controls *out) {
    (void)unused;
    char *command = string_format("show %.0f %s", seconds * 1e6, title);
    window.done = out;
    window.give(command);
    window.done = NULL;
    free(command);
}

void window_note_control(const double *numbers, size_t count, const char *name) {
    double given[CONTROL_NUMBERS] = {0};
    if (count)
        memcpy(given, numbers, (count < CONTROL_NUMBERS ? count : CONTROL_NUMBERS) * sizeof *given);
    window_control moved = {.down = given[CONTROL_IS_DOWN] != 0,
                            .repeats = given[CONTROL_REPEATS] != 0,
                            .buttons = (uint32_t)given[CONTROL_BUTTONS]};
    snprintf(moved.name, sizeof moved.name, "%s", name);
    if (window.done) LIST_PUSH(window.done, moved);
}

static saved_state save_nothing(driver *unused) {
    static const uint64_t word;
    (void)unused;
    return (saved_state){.words = {&word, 1}};
}

static void set_no_probes(driver *unused, target_probes probes) {
    (void)unused, (void)probes;
}

driver *window_driver_open(const fh_game *game, void (*give)(const char *command),
                           game_status *status) {
    window.driver = (driver){.traits = {.tick_hz = game->tick_hz, .y_up = game->y_up},
                             .step = step,
                             .observe = observe,
                             .show = show,
                             .save = save_nothing,
                             .set_probes = set_no_probes};
    window.game = game;
    window.give = give;
    window.status = status;
    status->call = CALL_START;
    game->start(NULL, NULL, 0);
    status->call = CALL_NONE;
    return &window.driver;
}
