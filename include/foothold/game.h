/* The contract between a game and the Foothold checker.
 *
 * A game is a shared object that exports foothold_game(). It needs this header, as C11 or C++11,
 * and nothing to link. Input, time and the seed all enter through the entries below, so the checker
 * drives the code that ships and any run can be replayed.
 *
 * Zero means "default" or "absent" in every field. Later versions only append fields, and the
 * checker goes on loading games that were built against this one. */
#ifndef FOOTHOLD_GAME_H
#define FOOTHOLD_GAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FH_GAME_VERSION 2

#ifdef __cplusplus
extern "C" {
#endif

/* A box by its least x and y, in any unit. */
typedef struct fh_box {
    double x, y, w, h;
} fh_box;

/* Won and dead end a run. A game that respawns the player reports FH_DEAD on that tick, or all the
 * while until then; with `respawns = true` in foothold.ini, the run goes on. */
typedef enum fh_status { FH_PLAYING, FH_WON, FH_DEAD } fh_status;

/* All that the checker is told of a state. It is zeroed before each `observe`; only `status` and
 * `player` are required. */
typedef struct fh_view {
    fh_status status;
    fh_box player;      /* the search scales its cells with this box */
    bool grounded;      /* if never true, it is inferred from a steady y */
    double vx, vy;      /* in any unit */
    uint64_t mode;      /* facts that change what is possible: keys held, dashes left */
    uint32_t room;      /* which screen the coordinates belong to */
    double resource;    /* something of which more is never worse: a meter, health */
    fh_box bounds;      /* the player must stay inside; includes pits down to the kill line */
    fh_box goal;        /* a hint, and a help in naming gaps */
    const char *broken; /* one of the game's own invariants that does not hold */
    uint64_t ticks;     /* ticks run so far, so that those inside `frame` can be counted */
} fh_view;

/* A button going down or up. */
typedef struct fh_event {
    double time;     /* seconds, on the clock of fh_frame.now */
    uint32_t button; /* an index into fh_game.buttons */
    bool down;
    double value; /* 1 when down, 0 when up */
} fh_event;

/* One frame of a display. `events` are those since the last frame, oldest first, and are borrowed
 * for the call. */
typedef struct fh_frame {
    double now; /* seconds, from any origin */
    const fh_event *events;
    size_t event_count;
} fh_frame;

/* What `draw` draws on. <foothold/canvas.h> has the calls. */
typedef struct fh_canvas fh_canvas;

typedef enum fh_param_type {
    FH_PARAM_DOUBLE,
    FH_PARAM_FLOAT,
    FH_PARAM_INT,
    FH_PARAM_BOOL
} fh_param_type;

/* One of the game's own variables, by address, so that no second copy of it exists. Write it as
 * FH_PARAM(GRAVITY), for a double, float, int or bool that is not const. The checker reads its
 * default after loading the module, and sets it before `start`. */
typedef struct fh_param {
    const char *name;
    void *address;
    fh_param_type type;
} fh_param;

/* Something that a level offers besides its exit: a coin, a secret, another way out. */
typedef struct fh_target {
    const char *name; /* unique in the level, and the same in every state */
    fh_box box;       /* where it is, for the search to aim at */
    bool taken;
} fh_target;

typedef struct fh_game {
    uint32_t version; /* FH_GAME_VERSION */
    const char *name;
    double tick_hz;             /* 0: 60 */
    bool y_up;                  /* false: y grows downward */
    const char *const *buttons; /* NULL-ended, at most 32; button i is bit i of `held` */
    const char *const *levels;  /* NULL-ended; foothold.ini may list them instead */
    const fh_param *params;     /* ended by {0} */

    /* The bytes that the checker allocates, zeroes, copies and restores. They keep one address,
     * and must hold everything that `tick` changes.
     *
     * With 0, `state` is NULL and the checker snapshots the module's globals and heap instead. The
     * clocks and rand() are then virtual, and threads take turns in a fixed order. */
    size_t state_size;

    /* Begins `level`, and returns NULL or why it could not. It runs once in a process, so it may
     * load level data into globals or the heap, provided that `tick` only reads them. */
    const char *(*start)(void *state, const char *level, uint64_t seed);

    /* Advances the game by 1 / tick_hz seconds with the buttons in `held` down. */
    void (*tick)(void *state, uint32_t held);

    /* Describes the state, and changes nothing. */
    void (*observe)(const void *state, fh_view *view);

    /* Optional. Equal keys promise equal futures. Leave out counters and particles, and a small
     * level can be proved impossible although no two ticks have the same bytes. */
    uint64_t (*key)(const void *state);

    /* Optional. The game's real per-frame entry, which decides for itself when to tick. */
    void (*frame)(void *state, const fh_frame *frame);

    /* Optional. Draws the state, and must not change how the game goes on. */
    void (*draw)(void *state, fh_canvas *canvas);

    /* Since version 2. */

    /* Optional. What the level offers besides its exit. Fills up to `capacity`, returns how many
     * there are, and changes nothing. The names must last until the next call of any entry. One
     * that leaves the list as the player comes to it counts as taken. */
    size_t (*targets)(const void *state, fh_target *out, size_t capacity);
} fh_game;

#if defined(_WIN32)
#define FH_EXPORT
#else
#define FH_EXPORT __attribute__((visibility("default")))
#endif

/* The game defines this. The result must stay valid while the module is loaded. */
FH_EXPORT const fh_game *foothold_game(void);

#ifdef __cplusplus
} /* extern "C" */

extern "C++" {
constexpr fh_param_type fh_param_type_of(double *) noexcept {
    return FH_PARAM_DOUBLE;
}
constexpr fh_param_type fh_param_type_of(float *) noexcept {
    return FH_PARAM_FLOAT;
}
constexpr fh_param_type fh_param_type_of(int *) noexcept {
    return FH_PARAM_INT;
}
constexpr fh_param_type fh_param_type_of(bool *) noexcept {
    return FH_PARAM_BOOL;
}
}
#endif

/* clang-format off */
#ifdef __cplusplus
#define FH_PARAM(variable) {#variable, &(variable), fh_param_type_of(&(variable))}
#else
#define FH_PARAM(variable)                                                                         \
    {#variable, &(variable), _Generic(&(variable), double *: FH_PARAM_DOUBLE,                      \
                                      float *: FH_PARAM_FLOAT, int *: FH_PARAM_INT,                \
                                      bool *: FH_PARAM_BOOL)}
#endif
/* clang-format on */

#endif
