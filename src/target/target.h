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

/* Makes one step of a game, in place of its `tick`. The target's depth and last input are still
 * those from before the step, and are all that it may remember. */
typedef const fh_view *target_stepping(struct target *target, uint32_t held, const void *context);

/* For the rest of the job, a tick of the target is one call of `step`, which stands for `ticks` of
 * the game's. So a search can run on a display. */
void target_step_through(struct target *target, target_stepping *step, const void *context,
                         uint32_t ticks);

/* Runs the game's `draw`, if it has one, and observes. Without a canvas, the shapes go nowhere. */
const fh_view *target_draw(struct target *target, fh_canvas *canvas);

/* The coins, secrets and exits that a game lists. */
typedef struct target_listing {
    const fh_target *items; /* with sound boxes, and names that differ */
    size_t count;
} target_listing;

enum { MOST_TARGETS = 4096 };

/* Only with traits.has_targets. It is valid as long as a view is, and may cost several ticks. */
target_listing target_list(struct target *target);

/* Respawns. Where play goes on after a death, a view shows a dead player as FH_PLAYING, off the
 * ground and with no bounds, so that whatever plays a run plays on. It shows FH_DEAD only for a
 * death that ends the run: one too many, one that lasts too long, or a known crash. */

enum { RESPAWN_SECONDS = 10 /* the longest death. Replays depend on it. */ };

#define ANY_DEATHS UINT32_MAX

/* Part of the state. It stays zero in a run that was launched without `respawns`. */
typedef struct life {
    uint32_t deaths;     /* since the level's start, the present one included */
    uint32_t dead_ticks; /* in a row, up to now; 0: the player is alive */
    bool crashed;
} life;

/* The pointer lasts as long as the target. */
const life *target_life(const struct target *target);

/* Sets how many deaths, from the level's start, a run outlives; and returns the number before. That
 * is at first ANY_DEATHS with `respawns`, and must stay 0 without. */
uint32_t target_allow_deaths(struct target *target, uint32_t most);
bool target_respawns(const struct target *target);

/* Ticks run by this worker, and ticks from the level's start to the present state. */
uint64_t target_ticks(const struct target *target);
uint32_t target_depth(const struct target *target);

/* Adds ticks that ran inside frames, which only the caller can reckon. */
void target_count_ticks(struct target *target, uint64_t ticks);

/* The buttons of the tick that led to the present state. */
uint32_t target_last_input(const struct target *target);

/* Replaces `out` with the inputs from the level's start to the present state. */
void target_inputs(const struct target *target, inputs *out);

/* A hash of the game's `key`, or of its bytes. States with equal identities have equal futures. */
uint64_t target_identity(struct target *target);

/* Whether identities now include the time, because the game has read a virtual clock. Those taken
 * before it did so may have merged states that differ. */
bool target_counts_time(struct target *target);

/* Snapshots. They never change. Each target_save needs one target_release. */

snapshot *target_save(struct target *target);
void target_restore(struct target *target, const snapshot *saved);
void target_release(struct target *target, snapshot *saved); /* NULL is allowed */
uint32_t snapshot_depth(const snapshot *saved);

/* As target_inputs would after a restore, without the cost of one. */
void snapshot_inputs(const struct target *target, const snapshot *saved, inputs *out);

/* Replaces `out` with the inputs since `saved`, in time that goes with their number. False if the
 * present state was not played from that one. */
bool target_inputs_since(const struct target *target, const snapshot *saved, inputs *out);

/* The bytes that snapshots and their inputs take, wherever they are, and an engine's own process.
 * The same on every run. */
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
