/* The envelope of a script: the range of runs that a sound loop could make of it.
 *
 * Such a loop runs the game's ticks on time, but it may hand them each change of a button a frame
 * early or late, show them late or interpolated, and drop the time of a stall. So the script is
 * played through `tick` many times, with its changes moved about, and a run on a display must stay
 * between the least and the most that those runs reach at about the same time.
 *
 * An envelope starts with one run and grows only when a run falls outside it, so a sound game
 * costs little. */
#pragma once

#include "checks/displays/runner.h"

/* How far a game's speed may be from its tick_hz. A step of 16 ms for 60 Hz is inside it. */
#define SPEED_TOLERANCE 0.05

typedef enum rigor {
    RIGOR_FINE,   /* any gap over 1% counts, and so does a peak that falls short */
    RIGOR_COARSE, /* only a gap wider than the player, and than the runs' own spread */
    RIGOR_LOOSE   /* the same, and only for as long as the runs stay together */
} rigor;

typedef struct band {
    double least[CHANNELS], most[CHANNELS];
} band;

typedef struct envelope {
    const inputs *script;
    lead_in lead;      /* after one, its runs go on at that steady rate, not through `tick` */
    double period;     /* the longest frame that it allows for */
    bool loses_input;  /* the script has presses so short that a sound loop may miss them */
    bool draw_is_idle; /* it changed nothing under this script, so the first runs spare it */
    bool is_rough;     /* it only chooses the words for a fault, and so has fewer runs */
    double carried[CHANNELS]; /* how far a platform moves the player in a tick */

    size_t timings;      /* that have been made of the script */
    LIST(inputs) played; /* those that differ */
    size_t undrawn;      /* the first of those, which spared `draw` and so may be played again */
    LIST(trace) runs;    /* the first has the script's own timing */
    LIST(band) bands;    /* by tick, until the first run ends */
} envelope;

typedef enum departure_kind {
    DEPARTURE_NONE,
    DEPARTURE_VALUE,
    DEPARTURE_PEAK,
    DEPARTURE_MODE, /* or room */
    DEPARTURE_SAME_MODE,
    DEPARTURE_ENDING
} departure_kind;

typedef struct departure {
    departure_kind kind;
    sample at;
    int channel;     /* for a value or a peak */
    double expected; /* the nearest that a sound loop comes */
    double drift;    /* the farthest that the player strays, over the frames that it took */
} departure;

/* Displays whose longest frames are alike are of one class, and share an envelope. */
enum { ENVELOPE_CLASSES = 3 };
size_t envelope_class(const replay_display *display);

/* One with no runs yet. Release it with envelope_free. */
envelope envelope_for(const inputs *script, size_t display_class);

/* Where a run on `display` leaves the envelope. Nowhere, if the runner stops. */
departure envelope_judge(envelope *self, display_runner *runner, const replay_display *display,
                         const trace *seen, rigor how);

void envelope_free(envelope *self);
