/* The scripts that a level is shown with. Most are short and change a button once or twice, so
 * that there are few ways for a sound loop to play them. */
#ifndef CHECKS_DISPLAYS_PROBE_H
#define CHECKS_DISPLAYS_PROBE_H

#include "checks/displays/stage.h"

typedef enum probe_kind {
    PROBE_IDLE,
    PROBE_HOLD,
    PROBE_TAP,
    PROBE_BLIP,     /* a tap so short that it fits in a stall */
    PROBE_SEQUENCE, /* two buttons, or one after a long wait */
    PROBE_ROUTE,
    PROBE_MASH /* random, and too wild to follow: it looks for crashes and broken bounds */
} probe_kind;

typedef struct probe {
    probe_kind kind;
    char *name; /* "a tap of jump at 0.25 s" */
    inputs script;
    uint32_t held;  /* by the press that it is about */
    uint32_t begin; /* the tick of that press */
} probe;

typedef LIST(probe) probe_list;

/* The idle probe comes first, and the rest from the simplest on. They hold only what the project's
 * `inputs` allow. */
void probes_make(stage *on, probe_list *out);
void probes_free(probe_list *list);

/* Appends taps of each of `buttons` in turn, which tend to leave the player where it was. */
void probe_fidget(const stage *on, uint32_t buttons, double seconds, inputs *out);

/* The buttons after a tap of which the player is still playing, and at the same x. */
uint32_t probe_calm_buttons(stage *on);

/* Replaces `out` with the probe's press, made `count` times for `ticks` ticks, a tick apart. */
void probe_vary_press(const probe *tried, uint32_t ticks, unsigned count, inputs *out);

#endif
