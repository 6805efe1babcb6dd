/* One running game, whatever its kind: step it, observe it, save it and go back.
 *
 * This is the only way to a game. No address crosses it, so the game may live in this process or
 * in another. What a game can do, and what each operation costs, is in its traits; callers ask
 * those, and never which kind of game it is (target/kind.h).
 *
 * A target exists only inside a worker (run/worker.h) and lasts as long as that process. It knows
 * the inputs that led to every state, so no caller has to track them. */
#pragma once

#include <foothold/canvas.h>

#include "agent/agent.h"
#include "base/inputs.h"
#include "snapshot/delta.h"
#include "target/game_info.h"

struct target;
typedef struct snapshot snapshot;

const game_traits *target_traits(const struct target *target);

/* Fills in what the game says of itself. Release `*out` with game_info_free. */
void target_describe(struct target *target, game_info *out);

/* Playing. A view is valid until the next call that takes `target`. */

/* Runs one tick and observes. */
const fh_view *target_step(struct target *target, uint32_t held);
const fh_view *target_observe(struct target *target);

/* Steps through `moves` until they end or the run does, and returns the last view. */
const fh_view *target_play(struct target *target, const inputs *moves);

/* Goes back to the level's start. That is as good as a cold start only if snapshots hold all of
 * the game, which doctor tests. */
void target_reset(struct target *target);

/* Runs the game's `frame`, which it must have, and observes. Frames are not among the inputs that
 * a target knows, and the ticks inside them are not counted. */
const fh_view *target_frame(struct target *target, const fh_frame *frame);

/* Runs the game's `draw`, if it has one, and observes. Without a canvas, the shapes go nowhere. */
const fh_view *target_draw(struct target *target, fh_canvas *canvas);

/* Ticks run by this worker, and ticks from the level's start to the present state. */
uint64_t target_ticks(const struct target *target);
uint32_t target_depth(const struct target *target);

/* The buttons of the tick that led to the present state. */
uint32_t target_last_input(const struct target *target);

/* Replaces `out` with the inputs from the level's start to the present state. */
void target_inputs(const struct target *target, inputs *out);

/* A hash of the game's `key`, or of its bytes. States with equal identities have equal futures. */
uint64_t target_identity(struct target *target);

/* Whether identities now include the time, because the game has read a virtual clock. Those taken
 * before it did so may have merged states that differ. */
bool target_counts_time(struct target *target);

/* Snapshots. They never change. Each target_save and snapshot_share needs one target_release. */

snapshot *target_save(struct target *target);
void target_restore(struct target *target, const snapshot *saved);
snapshot *snapshot_share(snapshot *saved);
void target_release(struct target *target, snapshot *saved); /* NULL is allowed */
uint32_t snapshot_depth(const snapshot *saved);

/* The bytes that snapshots and their inputs take, wherever they are. The same on every run. */
size_t target_memory(const struct target *target);

/* The state as numbered 64-bit words. Without traits.has_words, no word ever changes. */

/* Replaces `out` with every word that differs from the level's start, in order. */
void target_changes(struct target *target, state_changes *out);

/* These take only a word that has been listed as changed. */
uint64_t target_read_word(struct target *target, uint32_t word);
void target_write_word(struct target *target, uint32_t word, uint64_t value);

typedef struct state_variable {
    uint32_t id;    /* from 1; the same for all of its bytes */
    bool declared;  /* it is the state that the game declares, or its files */
    char name[240]; /* "`dash_used`", "byte 24 of the state" or "the heap behind `level`" */
} state_variable;

/* The variable that holds a byte of such a word. */
state_variable target_variable_at(struct target *target, uint32_t word, unsigned byte);

/* Experiments for doctor. Each lasts until it is changed, or the worker ends. */
typedef struct target_probes {
    uint32_t unrestored; /* the id of a variable that keeps its value through restores, or 0 */
    bool fill_stack;     /* before each tick: with junk under conditions.junk, else with zeros */
} target_probes;

void target_set_probes(struct target *target, target_probes probes);

/* What the game's own code has allocated. */
heap_use target_heap(struct target *target);
