/* Restores of Godot's whole process, in a game that has threads, pooled tasks, a background load
 * and a save file in play, under both ways of tracking pages. */
#include <stdio.h>
#include <unistd.h>

#include "base/random.h"
#include "session/session.h"
#include "snapshot/userfault.h"
#include "support.h"

enum { ROUTES = 3, TICKS = 120, RESTORES = 1000, MOST_TICKS_ON = 8, MASKS = 4 };

/* What the threads, the pool, the loader and the save file have come to. */
typedef struct sums {
    double each[4];
} sums;

/* All that a search could tell one way of tracking from the other by. */
typedef struct findings {
    uint64_t wrong_views, sizes, changes;
} findings;

static struct session session;
static uint32_t routes[ROUTES][TICKS];
static sums straight[ROUTES][TICKS]; /* after each tick */

static sums sums_of(const fh_view *view) {
    return (sums){{view->player.x, view->player.y, view->vx, view->vy}};
}

static void reply(const void *bytes, size_t size) {
    text out = {0};
    text_add(&out, bytes, size);
    worker_reply(&out);
}

static void run_cold(worker_job *job, const void *context, void *out, size_t size) {
    launch wanted = session_launch(&session, "game");
    wanted.start = START_COLD;
    worker_report report;
    worker_run(&wanted, job, context, &report);
    if (report.end != WORKER_DONE) fail_msg("%s", report.cause);
    assert_int_equal(report.reply.count, size);
    memcpy(out, report.reply.items, size);
    worker_report_free(&report);
}

static void straight_job(struct target *target, const void *route) {
    for (size_t tick = 0; tick < TICKS; tick++) {
        sums seen = sums_of(target_step(target, ((const uint32_t *)route)[tick]));
        reply(&seen, sizeof seen);
    }
}

static bool differs(const fh_view *view, size_t route, size_t tick) {
    sums seen = sums_of(view);
    bool any = false;
    for (size_t i = 0; i < COUNT_OF(seen.each); i++)
        any |= seen.each[i] != straight[route][tick].each[i];
    return any;
}

/* Saves after every tick of every route. Then it goes on from states at random, saves those that it
 * comes to again, and strays from the route before each restore. */
static void restoring_job(struct target *target, const void *unused) {
    (void)unused;
    static snapshot *saved[ROUTES][TICKS];
    findings found = {0};
    for (size_t route = 0; route < ROUTES; route++) {
        target_reset(target);
        for (size_t tick = 0; tick < TICKS; tick++) {
            found.wrong_views += differs(target_step(target, routes[route][tick]), route, tick);
            saved[route][tick] = target_save(target);
        }
    }
    rng random = {1};
    state_changes changes = {0};
    for (size_t count = 0; count < RESTORES; count++) {
        size_t route = rng_below(&random, ROUTES), tick = rng_below(&random, TICKS - 1);
        target_restore(target, saved[route][tick]);
        for (size_t left = 1 + rng_below(&random, MOST_TICKS_ON); left && tick + 1 < TICKS;
             left--) {
            tick++;
            found.wrong_views += differs(target_step(target, routes[route][tick]), route, tick);
        }
        target_release(target, saved[route][tick]);
        saved[route][tick] = target_save(target);
        found.sizes = hash_add(found.sizes, target_memory(target));
        target_step(target, rng_below(&random, MASKS));
        if (count % 100) continue;
        target_changes(target, &changes);
        for (size_t i = 0; i < changes.count; i++) {
            found.changes = hash_add(found.changes, changes.items[i].word);
            found.changes = hash_add(found.changes, changes.items[i].flipped);
        }
    }
    reply(&found, sizeof found);
}

static findings restore_at_random(const char *tracking) {
    setenv("FOOTHOLD_PAGES", tracking, true);
    findings found;
    run_cold(restoring_job, NULL, &found, sizeof found);
    unsetenv("FOOTHOLD_PAGES");
    assert_int_equal(found.wrong_views, 0);
    return found;
}

static int play_straight(void **state) {
    (void)state;
    struct error error;
    const char *folder = godot_project(GODOT_FIXTURE("restless"), "adapter.gd", "");
    if (!session_open_game(&(session_options){.target = folder}, &session, &error))
        fail_msg("%s", error.message);
    rng random = {2};
    for (size_t route = 0; route < ROUTES; route++) {
        for (size_t tick = 0; tick < TICKS; tick++)
            routes[route][tick] = tick && rng_one_in(&random, 2) ? routes[route][tick - 1]
                                                                 : rng_below(&random, MASKS);
        run_cold(straight_job, routes[route], straight[route], sizeof straight[route]);
    }
    return 0;
}

static int close_game(void **state) {
    (void)state;
    session_free(&session);
    return 0;
}

static void every_kind_of_work_shows_in_the_view(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(straight[0][0].each); i++) {
        unsigned changes = 0;
        for (size_t tick = 1; tick < TICKS; tick++)
            changes += straight[0][tick].each[i] != straight[0][tick - 1].each[i];
        assert_in_range(changes, TICKS / 10, TICKS);
        assert_true(straight[0][TICKS - 1].each[i] != straight[1][TICKS - 1].each[i]);
    }
}

static void restores_give_the_views_of_straight_runs(void **state) {
    (void)state;
    findings by_mprotect = restore_at_random("mprotect");
    if (!userfault_open()) skip();
    findings by_userfaultfd = restore_at_random("userfaultfd");
    assert_int_equal(by_mprotect.sizes, by_userfaultfd.sizes);
    assert_int_equal(by_mprotect.changes, by_userfaultfd.changes);
}

static void a_way_that_does_not_exist_is_refused(void **state) {
    (void)state;
    const char *folder = godot_project(GODOT_FIXTURE("restless"), "adapter.gd", "");
    cli_options options = {.environment = WORDS("FOOTHOLD_PAGES=fork")};
    assert_refused(cli_wait(cli_start(WORDS("check", folder, "--only", "reach"), options)),
                   "FOOTHOLD_PAGES is \"fork\"; it must be userfaultfd or mprotect");
}

int main(void) {
    if (!godot_set_up()) return GODOT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_work_shows_in_the_view),
        cmocka_unit_test(restores_give_the_views_of_straight_runs),
        cmocka_unit_test(a_way_that_does_not_exist_is_refused),
    };
    return cmocka_run_group_tests(tests, play_straight, close_game);
}
