/* What a kind of game implements. target/target.c turns that into a target, and is the only caller.
 * docs/architecture.md says how to add a kind. */
#pragma once

#include "agent/stop.h"
#include "base/hash.h"
#include "project/project.h"
#include "snapshot/image.h"
#include "target/input_tree.h"
#include "target/target.h"
#include "target/window.h"

/* What to run. */
typedef struct target_options {
    const struct project *project;
    const char *level; /* NULL: load the game, but do not start it */
    uint64_t seed;
    const settings *settings;
    conditions conditions;
    /* NULL: headless. Otherwise the game opens its own window (target/window.h), and this is an
     * empty folder for all that it writes, which the caller removes. */
    const char *window;
    const settings *defaults; /* the game's own values, if they are known */
    /* Not NULL: the game runs unseen on its real platform (target_kind.confirms_in), where it can
     * only be stepped and observed. This is an empty folder, as `window` is. */
    const char *confirm;
    const function_set *skipped; /* as in `launch` */
} target_options;

/* What ties a game's own process to the checker. */
typedef struct instance_link {
    game_status *status;
    struct mailbox *mailbox;
    int memory_file; /* the instance_memory that holds both, to be mapped again after an exec */
    int lifeline;
} instance_link;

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
    void (*weigh)(driver *self, const target_options *options); /* optional; sets traits.costs */

    const fh_view *(*step)(driver *self, uint32_t held);
    const fh_view *(*observe)(driver *self);
    const fh_view *(*frame)(driver *self, const fh_frame *frame);
    const fh_view *(*draw)(driver *self, fh_canvas *canvas);
    target_listing (*list)(driver *self);
    void (*show)(driver *self, double seconds, const char *title, window_controls *out);
    uint64_t (*identity)(driver *self);
    bool (*counts_time)(driver *self);

    /* The words are valid until the next call. `depth` is the number of ticks that led there. */
    saved_state (*save)(driver *self);
    void (*restore)(driver *self, packed words, uint32_t depth);
    void (*release)(driver *self, packed words); /* optional */

    /* Optional: the bytes of the game's own process, with what its saved states share. */
    size_t (*shared_bytes)(driver *self);

    /* Optional: another job is to have the game, and must not see what earlier ones did. */
    void (*begin)(driver *self);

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
     * the requests of target/remote/protocol.h in the mailbox. Does not return. */
    void (*serve)(const target_options *options, instance_link link);

    bool has_window; /* it takes target_options.window, and its driver has `show` */

    /* For a kind that runs its games in an imitation of their platform: the name of the real one
     * that target_options.confirm uses, and whether this machine has what that takes. */
    const char *confirms_in;
    bool (*can_confirm)(struct error *error);

    /* Optional, in place of has_window: a page in the user's browser can be the window. `browse`
     * opens that, before any worker starts, and returns its address for free(); or NULL. */
    bool (*can_browse)(void);
    char *(*browse)(struct error *error);
} target_kind;

/* Every kind, ended by NULL. It has a file of its own, so that a test can link another list. */
extern const target_kind *const target_kinds[];

/* The first that claims the project. */
const target_kind *target_kind_of(const struct project *project);

/* For run/describe.c. Games of some kinds differ too much to share their costs. This starts a level
 * of such a game, which has only been loaded, and plays a little to set its traits.costs. */
void target_weigh(struct target *target, const target_options *options);

/* The identity of a game that has met a known crash, which it reports as a death. */
#define CRASHED_IDENTITY hash_add(0, UINT64_MAX)

/* For run/worker.c, before the first tick: lets play go on after a death. */
void target_enable_respawns(struct target *target, bool has_known_crashes);

/* For run/worker.c. The game has just been opened. If `started`, its state is the level's start. */
struct target *target_open(driver *game, bool started, input_tree *tree);
