#pragma once

/* The values of ledge.c's ENDING. */
typedef enum ledge_ending {
    SOUND,
    GAME_OVER, /* a death is reported as a win */
    TIMER,     /* won after WAIT ticks, whatever the player does */
    PIT_EXIT,  /* the pit is the way out, and nothing kills */
    PIT_EXIT_AND_SPIKES
} ledge_ending;
