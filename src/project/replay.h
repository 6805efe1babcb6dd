/* A replay: everything needed to run a level again, and what happened when it was recorded. Saved
 * routes are replays too. docs/replays.md gives the format. */
#pragma once

#include <foothold/game.h>
#include <stdint.h>

#include "base/error.h"
#include "base/inputs.h"
#include "base/text.h"
#include "project/project.h"
#include "project/setting.h"

#define REPLAY_SUFFIX ".replay"

/* Begins the line with `level_hash`. It is a comment, so that every release can read the file. */
#define REPLAY_LEVEL_HASH "# level file "

enum {
    REPLAY_VERSION = 1,
    REPLAY_MOST_TICKS = 1000 * 1000 * 1000,
    REPLAY_MOST_PARAMS = 10000,
    REPLAY_MOST_BYTES = 64 << 20
};

typedef enum replay_end {
    REPLAY_PLAYING,
    REPLAY_WON,
    REPLAY_DEAD,
    REPLAY_CRASH, /* on the last tick, or in `start` if there are no steps */
    REPLAY_HANG
} replay_end;

/* One line of inputs, and where it left the least corner of the player's box. */
typedef struct replay_step {
    uint32_t held; /* bit i is the replay's buttons[i] */
    uint32_t ticks;
    bool placed; /* false: no position was recorded */
    double x, y; /* as rounded by replay_round */
    uint32_t room;
    int line; /* in the file that it was read from */
} replay_step;

/* A simulated display, on which a run goes through the game's `frame` and `draw`. */
typedef struct replay_display {
    double hz;       /* 0: there is none, and the run goes through `tick` */
    double down_to;  /* variable refresh: the least rate; or 0 */
    double noise_ms; /* the deviation of timestamps, and of frames' lengths */
    double pause_ms; /* added to a frame about twice a second */
    double stall_ms; /* with no frame, from `at` */
    double back_ms;  /* that the clock steps back, at `at` */
    double at;       /* seconds */
    double seed;     /* a whole number, for all that is random in it */
    double was_hz;   /* a steady rate that comes first, for `until` seconds; or 0 */
    double until;
} replay_display;

/* The optional words of a "display" line, each with a number from 0 to `most`. */
typedef struct replay_display_key {
    const char *name;
    size_t offset;
    double most;
} replay_display_key;

enum { REPLAY_DISPLAY_KEYS = 9, REPLAY_MOST_HZ = 20000 };
extern const replay_display_key replay_display_keys[REPLAY_DISPLAY_KEYS];

/* Empty when zeroed. Owns everything that it points to. */
typedef struct replay {
    char *game;
    char *target; /* the foothold.ini or bare module: absolute, or from the replay's folder */
    char *level;
    uint64_t level_hash; /* in a saved route: of the level's file at the time; or 0 */
    uint64_t seed;
    settings params;
    replay_display display;
    bool respawns; /* the run goes on after a death */
    bool by_hand;  /* a route that a player won, who was not bound by the project's `inputs` */
    string_list buttons; /* once read, only those that are pressed, until replay_bind */
    LIST(replay_step) steps;
    replay_end end;
} replay;

typedef LIST(replay) replay_list;

/* Release `*out` with replay_free, whether or not these succeed. Errors name the file and line. */
bool replay_read(const char *path, replay *out, struct error *error);
bool replay_parse(const char *path, const char *bytes, size_t size, replay *out,
                  struct error *error);

/* Appends the file's text. replay_parse reads it back whole, whatever the names contain. */
void replay_format(const replay *recorded, text *out);

/* Refuses a replay that could not be read back, such as one past the limits. */
bool replay_write(const char *path, const replay *recorded, struct error *error);
void replay_free(replay *recorded);

/* A coordinate as the format stores it. */
double replay_round(double coordinate);

static inline replay_end replay_end_of(fh_status status) {
    return status == FH_PLAYING ? REPLAY_PLAYING : status == FH_WON ? REPLAY_WON : REPLAY_DEAD;
}

/* The word for an ending: "playing", "won", "dead", "crash" or "hang". */
const char *replay_end_name(replay_end end);

/* The same after "the run": "is still playing", "wins", "dies", "crashes" or "hangs". */
const char *replay_end_verb(replay_end end);

/* Renumbers the steps for a game with these buttons, matching them by name. Fails, and changes
 * nothing, if a step presses one that the game does not have. `path` is for the error. */
bool replay_bind(replay *recorded, const char *path, const string_list *buttons,
                 struct error *error);

/* Appends the steps to `out`. */
void replay_inputs(const replay *recorded, inputs *out);

uint64_t replay_ticks(const replay *run);

/* Whether a saved route counts under these inputs. */
bool replay_is_allowed(const replay *route, const input_set *set);

/* Of the file that `level` names, whatever its line ends; 0 if there is none. */
uint64_t replay_level_hash(const struct project *project, const char *level);

/* Where the project keeps its route for `level`. For free(). */
char *replay_route_path(const struct project *project, const char *level);

/* The same for one of several seeds, each of which has a route of its own. For free(). */
char *replay_seed_route_path(const struct project *project, const char *level, uint64_t seed);

/* Writes `route` to the first of those. Its target becomes a relative path, which holds in every
 * checkout. */
bool replay_save_route(const struct project *project, replay *route, struct error *error);

/* The same, to the second. */
bool replay_save_seed_route(const struct project *project, replay *route, struct error *error);

/* The further routes that take a level's targets lie beside the path of its own route, and are
 * numbered from 1. For free(). */
char *replay_target_route_path(const char *route_path, size_t number);

/* Makes the replays in `texts` those routes, and removes any others. */
bool replay_save_target_routes(const struct project *project, const char *route_path,
                               const string_list *texts, struct error *error);

/* The target that the replay at `path` was recorded from, for free(), or NULL if it is not found.
 * A replay may have been moved, or come from a checkout on another machine. */
char *replay_find_target(const replay *recorded, const char *path, struct error *error);
