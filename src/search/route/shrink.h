/* Cuts inputs down to those that a finding needs, by delta debugging: drop or simplify a stretch,
 * keep the change if the finding is still there, and go on with shorter stretches.
 *
 * All that it needs is a test, so it serves findings that only a whole run can show. A check whose
 * test starts workers uses it through level_shrink (checks/check.h). */
#pragma once

#include "project/project.h"
#include "search/core/stepper.h"

/* Returns whether `trial` still shows the finding. If so, it may cut off the ticks after that. */
typedef bool shrink_test(void *context, inputs *trial);

typedef struct shrinker {
    inputs *route;            /* shows the finding, and is replaced by simpler ones that do */
    const input_set *allowed; /* nothing else is tested */
    shrink_test *test;
    void *context;
    unsigned tries; /* calls of `test` that are left; it may set this to 0, to stop */
} shrinker;

/* Takes `trial`, and makes it the route if it is simpler and passes the test. Simpler is fewer
 * presses, then fewer runs, then fewer ticks. */
bool shrink_try(shrinker *self, inputs trial);

/* Tries one button held throughout: the commonest answer, and the hardest to reach by edits. */
void shrink_to_one_button(shrinker *self);

/* Edits the route until no edit passes, or the tries are spent. */
void shrink_stretches(shrinker *self);

/* Both of those. */
void shrink_by_edits(inputs *route, const input_set *allowed, shrink_test *test, void *context,
                     unsigned tries);

/* For a finding that a goal predicate can see, inside a worker: shortens `route`, which reaches
 * `wanted`, and then shrinks it, in `ticks` altogether. The stepper keeps its goal and budget. */
void shrink_to_goal(struct stepper *stepper, goal_predicate wanted, const input_set *allowed,
                    uint64_t ticks, inputs *route);
