/* How far the player's box is outside view.bounds. Every check judges that by this one rule. */
#ifndef TARGET_OVERHANG_H
#define TARGET_OVERHANG_H

#include <foothold/game.h>

typedef struct overhang {
    double length; /* 0: the player is inside */
    bool vertical, greater;
} overhang;

/* An empty box is no player at all. */
bool view_has_player(const fh_view *view);

/* A run may end by leaving, through a pit or an exit. */
overhang overhang_of(const fh_view *view);

#endif
