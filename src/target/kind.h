/* What a kind of game implements. target/target.c turns that into a target, and is the only caller.
 * docs/architecture.md says how to add a kind. */
#pragma once

#include "agent/stop.h"
#include "project/project.h"
#include "snapshot/image.h"
#include "target/input_tree.h"
#include "target/target.h"

/* What to run. */
typedef struct target_options {
    const struct project *project;
    const char *level; /* NULL: load the game, but do not start it */
    uint64_t seed;
    const settings *settings;
    conditions conditions;
} target_options;

/* A saved state: words that mean something to the driver alone, which the target keeps for it. */
typedef struct saved_state {
    packed words;
    size_t other_bytes; /* what the driver holds for it besides */
} saved_state;

/* One running game. The entries are those of target.h, less the book-keeping. A driver is the first
 * member of its own struct. It reports trouble through agent/stop.h, and does not return. */
typedef struct driver driver;

struct driver {
    game_traits traits;
    void (*describe)(driver *self, game_info *out);

    const fh_view *(*step)(driver *self, uint32_t held);
    const fh_view *(*observe)(driver *self);
    const fh_view *(*frame)(driver *self, const fh_frame *frame);
    const fh_view *(*draw)(driver *self, fh_canvas *canvas);
    uint64_t (*identity)(driver *self);
    bool (*counts_time)(driver *self);

    /* The words are valid until the next call. `depth` is the number of ticks that led there. */
    saved_state (*save)(driver *self);
    void (*restore)(driver *self, packed words, uint32_t depth);
    void (*release)(driver *self, packed words); /* optional */

    void (*changes)(driver *self, state_changes *out);
    uint64_t (*read_word)(driver *self, uint32_t word);
    void (*write_word)(driver *self, uint32_t word, uint64_t value);
    state_variable (*variable_at)(driver *self, uint32_t word, unsigned byte);
    void (*set_probes)(driver *self, target_probes probes);
    heap_use (*heap)(driver *self);
};

/* A kind has either `open` or `serve`. Both keep `*status` up to date. */
typedef struct target_kind {
    bool (*claims)(const struct project *project);

    /* Looks at the game's files without running any of it, so any process may. It may add to
     * `out->warnings`, and set `out->build`; otherwise `describe` sets that. */
    bool (*inspect)(const struct project *project, game_info *out, struct error *error);

    /* Loads the game into this process, sets its parameters and starts the level. */
    driver *(*open)(const target_options *options, game_status *status);

    /* For a game that owns its process. Turns this new process into the game, which then answers
     * the requests of target/remote/protocol.h on `channel`. Does not return. */
    void (*serve)(const target_options *options, game_status *status, int channel);
} target_kind;

/* Every kind, ended by NULL. It has a file of its own, so that a test can link another list. */
extern const target_kind *const target_kinds[];

/* The first that claims the project. */
const target_kind *target_kind_of(const struct project *project);

/* For run/worker.c. The game has just been opened. If `started`, its state is the level's start. */
struct target *target_open(driver *game, bool started, input_tree *tree);
