/* The snapshots behind checkpoints, kept within a memory limit.
 *
 * At the limit, the half that was least recently used is evicted. An evicted state keeps only its
 * nearest stored ancestor and the inputs from there, and restoring it replays those. No clock is
 * read, so every run evicts the same states. A worker has one target, and so one store. */
#pragma once

#include "target/target.h"

typedef struct stored_state {
    snapshot *snapshot;      /* NULL while evicted */
    struct lineage *lineage; /* NULL until it is first evicted */
    uint64_t last_used;
    uint32_t depth, users;
    uint32_t replay_left; /* ticks that restoring it may yet replay before it is worth a snapshot */
} stored_state;

/* Each store_save, and each increment of `users`, needs one store_release, which allows NULL. */
stored_state *store_save(struct target *target);
void store_release(struct target *target, stored_state *state);

/* The same for a state that may never be restored, and that its inputs alone lead to. Where saves
 * are slow, one that is a few ticks on from the last snapshot used begins as if it had been
 * evicted, and stays so until replaying it has cost more than a snapshot would. */
stored_state *store_save_lazily(struct target *target);

/* False if that takes more than `most_ticks` of replay. The target is then in an ancestor. */
bool store_restore(struct target *target, stored_state *state, uint64_t most_ticks);

/* Replaces `out` with the inputs from the level's start to `state`, without moving the target. */
void store_inputs(struct target *target, stored_state *state, inputs *out);

/* From now on, keeps store_bytes within `bytes`; SIZE_MAX is no limit. False if eviction can no
 * longer do that, or has failed to since the last call. Under a limit, every stored state must be
 * one that its inputs alone lead to. */
bool store_limit(struct target *target, size_t bytes);

/* Its own memory and the target's. */
size_t store_bytes(const struct target *target);
