/* One running game, whatever its kind: tick it, observe it, save it and go back.
 *
 * A host exists only inside a worker (host/worker.h) and lasts as long as that process. It knows
 * the inputs that led to every state, so no caller has to track them. */
#ifndef HOST_HOST_H
#define HOST_HOST_H

#include <foothold/canvas.h>

#include "base/error.h"
#include "base/inputs.h"
#include "host/sandbox/sandbox.h"
#include "host/trail.h"
#include "project/project.h"
#include "project/setting.h"

typedef struct host host;
typedef struct snapshot snapshot;

/* What to run. */
typedef struct launch {
    const project *project;
    const char *level; /* NULL: load the game, but do not start it */
    uint64_t seed;
    const settings *settings;
    text *log;           /* gains what the game prints, up to a cap; may be NULL */
    bool keep_last_line; /* print line by line, which is slow, so that a crash loses nothing */
    conditions conditions;
} launch;

/* Loads the game, sets its parameters and starts the level. For host/worker.c. */
host *host_open(const launch *wanted, trail *shared, size_t trail_bytes, error *why);

const fh_game *host_game(const host *running);

/* Runs one tick and observes. The view is valid until the next call that takes `running`. */
const fh_view *host_step(host *running, uint32_t held);
const fh_view *host_observe(host *running);

/* Runs the game's `frame`, which it must have, and observes. Frames are not among the inputs that
 * a host knows, and the ticks inside them are not counted. */
const fh_view *host_frame(host *running, const fh_frame *frame);

/* Runs the game's `draw`, if it has one, and observes. Without a canvas, the shapes go nowhere. */
const fh_view *host_draw(host *running, fh_canvas *canvas);

/* What the game's own code has allocated. */
heap_use host_heap(const host *running);

/* Ticks run in this process, and ticks from the level's start to the present state. */
uint64_t host_ticks(const host *running);
uint32_t host_depth(const host *running);

/* The buttons of the tick that led to the present state. */
uint32_t host_last_input(const host *running);

/* Replaces `out` with the inputs from the level's start to the present state. */
void host_inputs(const host *running, inputs *out);

/* A hash of the game's `key`, or of its bytes. States with equal identities have equal futures. */
uint64_t host_identity(host *running);

/* Whether identities now include the time, because the game has read a virtual clock. Those taken
 * before it did so may have merged states that differ. */
bool host_counts_time(const host *running);

/* A word of the state that differs from the level's start. */
typedef struct state_change {
    uint32_t word;
    uint64_t flipped; /* the bits that differ */
} state_change;

typedef LIST(state_change) state_changes;

/* Replaces `out` with every such word, in order. */
void host_changes(host *running, state_changes *out);

/* Replaces `out` with the words in which two states differ, given the changes of each. */
void state_changes_between(const state_changes *first, const state_changes *second,
                           state_changes *out);

/* Where a word that has been listed as changed lies in memory. */
void *host_word_address(const host *running, uint32_t word);

/* Empty if the game declares none. */
region host_declared_state(const host *running);

/* Snapshots never change. Each host_save and snapshot_share needs one host_release. */
snapshot *host_save(host *running);
void host_restore(host *running, const snapshot *saved);
snapshot *snapshot_share(snapshot *saved);
void host_release(host *running, snapshot *saved); /* NULL is allowed */
uint32_t snapshot_depth(const snapshot *saved);

/* The bytes that snapshots and their inputs take. The same on every run. */
size_t host_memory(const host *running);

#endif
