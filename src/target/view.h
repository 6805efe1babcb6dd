/* What is made of a view: a record that outlives it, the player's position, and how far the player
 * is out of bounds.
 *
 * An fh_view lasts only until the target's next call. An observation holds no pointer, so it can be
 * kept, compared and sent between processes (WIRE_PUT). */
#pragma once

#include <foothold/game.h>

/* As fh_view, without the text of `broken` and the count of ticks. All NaNs are made one, and so
 * are the two zeros. */
typedef struct observation {
    fh_box player, bounds, goal;
    double vx, vy, resource;
    uint64_t mode;
    uint32_t room;
    fh_status status;
    bool grounded, broken;
} observation;

observation observation_of(const fh_view *view);

typedef enum view_fields {
    VIEW_PLAY, /* status, player, grounded, mode, room and resource: the rest may be for show */
    VIEW_ALL
} view_fields;

bool observations_equal(const observation *a, const observation *b, view_fields which);

/* The first field that differs, as "player.x is 3, not 4", for free(). NULL if none does. */
char *observation_difference(const observation *is, const observation *was);

/* Of all the fields. */
uint64_t observation_hash(const observation *seen);

/* The least corner of the player's box; unknown if that is not finite. */
typedef struct position {
    bool known;
    double x, y;
    uint32_t room;
} position;

position position_of_view(const fh_view *view);
position position_of_observation(const observation *seen);

/* "(730, 147)", with the room if there is one. For free(). */
char *position_describe(position at);

/* An empty box is no player at all. */
bool view_has_player(const fh_view *view);

/* How far the player's box is outside view.bounds. Every check judges that by this one rule. */
typedef struct overhang {
    double length; /* 0: the player is inside */
    bool vertical, greater;
} overhang;

/* None once the run has ended, since it may end by leaving through a pit or an exit. */
overhang overhang_of(const fh_view *view);
