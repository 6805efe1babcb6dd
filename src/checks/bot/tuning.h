/* The bot's tuning numbers. After changing one, compare puff's win rates and run tests/bot. Lengths
 * are in player sizes. */
#pragma once

/* Ticks of planning at a level_effort of `full_effort`. They fall with the square root of the
 * effort, because a plan needs some tries however slow the game is. */
static const double full_effort = 200e6;
static const double first_search_ticks = 240000, least_search_ticks = 6000;
static const double resting_search_ticks = 40000, detour_search_ticks = 400000;
static const double allowance_per_run = 50000, allowance_per_route_tick = 100;
enum { RUNS_OF_ADVANCE = 6 }; /* the first run may also use the allowance of this many */

/* Waypoints. */
static const double landing_seconds = 0.1, ledge_probe_seconds = 1.5;
static const double long_flight_seconds = 6, flight_waypoint_seconds = 1.5;
static const double ground_radius = 0.25, apex_radius = 0.5, flight_radius = 1.5;
static const double turn_radius = 2, end_radius = 2;
enum { MOST_SKIPPED_WAYPOINTS = 3 };

/* A plan's score. Bouncing along a ledge with jump held, so that the last bounce falls on the edge,
 * takes a foresight that people lack, so each bounce costs most of the score. */
static const double cost_per_change = 0.015, cost_per_second = 0.004, gain_per_waypoint = 0.03;
static const double bounce_factor = 0.05;
static const double unmeasured_chance = 0.8;  /* of a change whose window has not been measured */
static const double least_sigma = 0.4;        /* ticks; even an exact bot leaves a margin */
enum { BOUNCE_TICKS = 2, MOST_BOUNCES = 16 }; /* more would round the score to zero */

/* The optimizer. It spends a fraction of its ticks once it has `sure_chance`, and restarts if it
 * ends below `poor_chance`. */
static const double sure_chance = 0.98, poor_chance = 0.8, longest_wait_seconds = 10;
enum { MOST_CENTRED = 24, FEW_STEPS = 6, TICKS_PER_TRY = 8, MOST_ROUTE_SAMPLES = 1024 };
enum { SURE_PLAN_DIVISOR = 3, SHORT_PLAN_DIVISOR = 8, SHORT_STEPS = 3, MOST_STEPS_MUTATED = 16 };

/* The plan cache. A plan is good enough within `chance_tolerance` of its waypoint's moving average.
 * The distances are added to that between two poses, to choose the nearest plans. */
static const double chance_tolerance = 0.03, chance_smoothing = 0.2;
static const double other_room_distance = 100, other_mode_distance = 2;
static const double other_input_distance = 4, risk_distance = 4;
enum { MOST_CACHED = 256, CACHED_TRIED = 4, WAITS_REFITTED = 2, CHANGES_RECENTRED = 3 };

/* When a bot is stuck. */
static const double longest_fall_seconds = 6, rest_seconds = 0.5, spare_seconds = 120;
static const double script_patience_seconds = 20, script_longest_seconds = 600;
enum { MOST_SETBACKS = 24, MOST_BLANKS = 2, MOST_ROUTE_LENGTHS = 5 };
enum { MOST_DETOURS = 2 }; /* that are tried from one place */
enum { MOST_DETOURS_IN_RUN = 24, MOST_DETOURS_REHEARSED = 8, MOST_REUSED_DETOURS = 4 };
static const double most_unplanned = 0.1; /* of the runs, for a win rate to mean anything */

/* A loss within `takeoff_seconds` of leaving the ground is blamed on that take-off, and losses
 * within `obstacle_radius` on one obstacle. */
static const double takeoff_seconds = 3, obstacle_radius = 4;
enum { MOST_CENTRES_TRIED = 64, MOST_OBSTACLES_NOTED = 3 };
