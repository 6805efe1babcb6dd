/* The scripts that a level is played with. Most are short and change a button once or twice, so
 * that there are few ways for a sound loop to play them. */
#pragma once

#include "checks/displays/route.h"

typedef enum probe_kind {
    PROBE_IDLE,
    PROBE_HOLD,
    PROBE_TAP,
    PROBE_BLIP,    /* a tap so short that it fits in a stall */
    PROBE_AIR,     /* a jump, and a second at its top; the script is made when it is judged */
    PROBE_WINDOWS, /* taps that are timed to find a cooldown or the like; see input_window.c */
    PROBE_ROUTE,
    PROBE_RIDE,     /* no input at a place, for as long as something carries the player */
    PROBE_MOVES,    /* what the route does next at a place */
    PROBE_MASH,     /* too wild to compare: it looks for crashes and broken bounds */
    PROBE_SEQUENCE, /* two buttons, or one after a long wait */
    PROBE_SOAK,     /* these two have no script of their own; see soak.c */
    PROBE_LONG_SOAK
} probe_kind;

enum { SOAKS = 2 };

typedef struct probe {
    probe_kind kind;
    char *name; /* "a tap of jump at 0.25 s" */
    lead_in lead;
    inputs script;
    uint32_t held;  /* by the press that it is about */
    uint32_t begin; /* the tick of that press */
    uint64_t seed;  /* of the noise on its displays */
    bool suspect;   /* the route goes otherwise here on a fast display, so none is left out */
    bool optional;  /* it rarely tells, and is left out once the check's effort is spent */
} probe;

typedef LIST(probe) probe_list;

/* The most telling probes come first: no input, single buttons, the route, random inputs, a short
 * soak, sequences and a long soak. They hold only what the project's `inputs` allow. */
void probes_make(display_runner *runner, const route_survey *route, probe_list *out);

/* Appends the probes that begin at places along the route, in its order. They borrow its script. */
void probes_add_places(const display_runner *runner, const route_survey *route, probe_list *out);

/* Gives a PROBE_AIR or a PROBE_RIDE its script, in `*out`, which borrows the rest from `input`.
 * False if the game has no such move there. Release the script either way. */
bool probe_fit_to_game(display_runner *runner, const probe *input, probe *out);

/* The ticks of a tap that every display shows. */
uint32_t probe_tap_ticks(const display_runner *runner);
void probes_free(probe_list *list);

/* Appends taps of each of `buttons` in turn, which tend to leave the player where it was. */
void probe_tap_in_turn(const display_runner *runner, uint32_t buttons, double seconds, inputs *out);

/* The buttons after a tap of which the player is still playing, and at the same x. */
uint32_t probe_calm_buttons(display_runner *runner);

/* Replaces `out` with the probe's press, made `count` times for `ticks` ticks, a tick apart. */
void probe_vary_press(const probe *input, uint32_t ticks, unsigned count, inputs *out);
