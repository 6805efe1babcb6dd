/* What the window shows beside the game: the bar with its track, notices and the list of keys. */
#ifndef PLAY_OVERLAY_H
#define PLAY_OVERLAY_H

#include "play/playback.h"

/* In the window's own units. */
void overlay_draw(const playback *shown, fh_canvas *canvas);

/* "game: levels/1.tmx, paused on tick 40". For free(). */
char *overlay_title(const playback *shown);

/* Whether the mouse is on the track, and how far along the tape it points. */
bool overlay_is_on_track(const window_state *window);
double overlay_track_share(const window_state *window);

#endif
