/* Games break where they take the player over or hand back: at doors, pipes, cutscenes, pauses,
 * teleports and changes of mode. Code there runs seldom, and forgets what was held or half done.
 *
 * A coverage run notes each such transition that any play comes across. Afterwards it goes back to
 * each, finds the tick on which control was lost, and tries every input around that and around the
 * end. It plays on from every new outcome, since the harm often comes later. */
#pragma once

#include "checks/coverage/controls.h"

enum { TRANSITION_REGION = 4 /* player sizes within which transitions are the same */ };

typedef enum transition_kind {
    TRANSITION_DOOR,  /* a teleport, or another room */
    TRANSITION_MODE,  /* or a respawn */
    TRANSITION_FREEZE /* the player stood still or walked on whatever was held */
} transition_kind;

typedef struct transition {
    transition_kind kind;
    inputs way;       /* from the level's start, with the transition on its last tick */
    uint32_t still;   /* ticks for which the player had not moved, or been led, before that */
    uint32_t alike;   /* how many were seen earlier that differ only in place */
    uint32_t ignored; /* the buttons that were held while the player had not moved */
    bool teleports, tried;
} transition;

/* The latest steps in a row on which the player has moved along the ground at one speed. */
typedef struct steady_walk {
    double x; /* where they ended */
    uint32_t ticks;
    uint32_t always_held, ever_held;
} steady_walk;

/* Empty when zeroed. */
typedef struct transitions {
    steady_walk walk;
    LIST(transition) seen;
    table places, classes;
    uint32_t tried, doors_tried;
} transitions;

/* Whether the stepper's last step moved the player too far for a walk or a fall. */
bool transition_teleports(const struct stepper *stepper);

/* Call it after every step. */
void transitions_watch(transitions *all, const struct stepper *stepper);

bool transitions_have_door(const transitions *all);

/* Spends up to about `ticks`, of which `minor_ticks` on changes of mode, and
 * nothing if no transition was seen. `route` is the level's, and may be empty. */
void transitions_try(transitions *all, struct explorer *explorer, const controls *buttons,
                     const inputs *route, uint64_t ticks, uint64_t minor_ticks);

void transitions_free(transitions *all);
