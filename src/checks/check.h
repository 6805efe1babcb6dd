/* A check asks one question of a level, returns results, and prints nothing.
 *
 * It gets a level context: how to run the level, and what earlier checks left. It runs the game
 * through the calls below. Each adds the ticks that it spent to the result, and turns a crash, a
 * hang or a refusal into that result's verdict. */
#pragma once

#include "base/number.h"
#include "result/result.h"
#include "run/recorder.h"
#include "search/route/shrink.h"
#include "search/search.h"

/* In the order that they run on a level, so each may use what the earlier ones left. */
typedef enum check_id {
    CHECK_REACH,
    CHECK_DOCTOR,
    CHECK_RULES,
    CHECK_SOFTLOCK,
    CHECK_DISPLAYS,
    CHECK_BOT,
    CHECK_TARGETS,
    CHECK_HUNT, /* last, since it takes whatever time is left */
    CHECK_COUNT
} check_id;

/* Bit i stands for check i. */
typedef uint32_t check_set;

#define CHECK_SET(id) (1u << (id))

/* What is known of the drawing that a game's ticks can leave out (traits.skippable). */
typedef enum drawing_role { DRAWING_UNTESTED, DRAWING_IDLE, DRAWING_NEEDED } drawing_role;

typedef struct level_context {
    /* The game, and the user's choices. */
    const struct project *project;
    const game_info *game;
    const input_set *inputs;
    const string_list *bots; /* those named on the command line */
    uint64_t runs;           /* of each bot; 0: as its profile says */
    uint64_t shorten;        /* more ticks for making a winning route faster */
    const char *confirm_in;  /* the real platform, on which a route must also win; or NULL */
    uint64_t hunt_ticks;     /* a hunt's budget, if the time limit has set it; or else 0 */

    /* The level. */
    const char *name;
    const replay *saved;              /* its saved route, bound to the game's buttons; or NULL */
    const char *unusable;             /* why a saved route that exists cannot be played; or NULL */
    const replay_list *saved_targets; /* its further routes, which take targets; or NULL */
    launch launch;                    /* for a cold start */
    check_set checks;                 /* those that run on it */
    const struct coverage_observer *observers[CHECK_COUNT]; /* of every check, chosen or not */

    /* The check that is running appends to `results`, from `first_result` on. */
    const results *results;
    size_t first_result;

    /* What one check leaves for the next. */
    const char *stopped_in; /* the check that found that the level cannot be run, or NULL */
    uint64_t stopped_by;    /* the signature of the crash that did so, if it can be survived */
    bool finished;          /* `route` has won from a cold start */
    inputs route;           /* else the best attempt, or nothing */
    char *confirmed;        /* the text of the last replay that won from a cold start, or NULL */
    bool examined;          /* by doctor */
    char *distrust;         /* what it found wrong, or NULL */
    drawing_role drawing;   /* idle only once doctor has passed the level without it */
    char *drawing_effect;   /* what has shown that it is needed, or NULL */
    text coverage;          /* the reply of the coverage run, once it has been made */
} level_context;

typedef struct check {
    const char *name;

    /* Appends at least one result. */
    void (*run)(level_context *level, results *out);

    /* These two are optional, and get a context with no level in it. */
    bool (*by_default)(const level_context *game); /* whether it runs without --only naming it */
    const char *(*obstacle)(const level_context *game); /* why it cannot apply at all, or NULL */

    /* Optional: its part in the level's coverage run; see checks/coverage/coverage.h. */
    const struct coverage_observer *observer;

    /* It watches for a cut (run/progress.h) itself, and its results stand after one. */
    bool heeds_cuts;
} check;

extern const check reach_check, doctor_check, rules_check, softlock_check, displays_check,
    bot_check, targets_check, hunt_check;

/* Runs a check. Reach, whose verdicts are confirmed or vouched for, and doctor skip the game's
 * drawing on trust; the others do once doctor has found it idle. If it turns out to be needed, the
 * check's results are thrown away, and it runs again with drawing. */
void level_run_check(level_context *level, const check *chosen, results *out);

/* For a check that has seen skipped drawing make a difference, and should then return at once.
 * Takes `effect`, which may be NULL. False if drawing was not being skipped. */
bool level_needs_drawing(level_context *level, char *effect);

/* If reach has not run, makes the saved route the level's `route`, to explore from. */
void level_recall_route(level_context *level);

/* If a crash has stopped the level and can be survived, lets checks go on, and returns true. From
 * then on, that crash is a death to every job, and is not reported again. */
bool level_resume(level_context *level);

/* What reach has left for the other checks, as bytes, since those may run in a later task. */
void level_hand_over(const level_context *level, text *out);
void level_take_over(level_context *level, const text *handed);

/* The level's launch, with another way to start. */
launch level_launch(const level_context *level, start_mode start);

/* Runs `job` in a worker. True if it finished, and then `*reply` is what it sent, for LIST_FREE.
 * Otherwise `result` has been judged. */
bool level_work(level_context *level, start_mode start, worker_job *job, const void *context,
                text *reply, struct result *result);

/* Plays `played`, and makes that the replay of `result`. True if the game lived through it or
 * met a known crash, and otherwise `result` has been judged. Release `*out` with replay_free either
 * way. A route that has just won from a cold start is not played again. */
bool level_record(level_context *level, start_mode start, const inputs *played, replay *out,
                  struct result *result);

/* Ticks for one check of this level: as chosen, or else as the target's costs allow. */
uint64_t level_budget(const level_context *level);

/* What the running check has left of that. Only the replays that confirm its verdicts, or check a
 * saved route, may go beyond it. */
uint64_t level_ticks_left(const level_context *level);

/* The default budget, or the chosen one if that is less. A check that covers a level, rather than
 * settling it, takes a share of this. */
uint64_t level_effort(const level_context *level);

/* What the chosen budget has above the default, of which such a check may take a share too. It is
 * bounded, since a huge budget is a way to say "no limit", and must not make a pass endless. */
uint64_t level_surplus(const level_context *level);

/* `route` shows a finding, and is replaced by a simpler one that does. `test` runs each try in a
 * worker of its own, and adds the ticks to `result`. `start` says how it starts them, and so what a
 * try costs: START_WARM wherever a reset will do. Stops when level_ticks_left is spent. Confirm the
 * new route from a cold start. */
void level_shrink(const level_context *level, start_mode start, inputs *route, shrink_test *test,
                  void *context, struct result *result);

/* The project's inputs, seed and limits, and level_ticks_left, as options for a search for a win.
 */
search_options level_search_options(const level_context *level);

/* Searches from the level's start in a worker. True if that finished, and otherwise `result` has
 * been judged. Release `*out` with search_result_free either way. */
bool level_search(level_context *level, const search_options *options, search_result *out,
                  struct result *result);

/* A number of ticks as game time: "8.2 s". */
number_text level_seconds(const level_context *level, uint64_t ticks);
