/* Only the time that is the game's own doing counts towards a hang. */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "run/process.h"
#include "run/stopwatch.h"
#include "support/cli.h"

static const cli_run *reach(const char *levels) {
    char *ini = string_format("[game]\nmodule = %s\nlevels = %s\n[check]\nhang_seconds = 0.1\n",
                              TEST_GAME("stroll"), levels);
    return FOOTHOLD("check", scratch_write("foothold.ini", scratch_keep(ini)), "--only", "reach");
}

static void a_stopped_game_has_not_hung(void **state) {
    (void)state;
    assert_result(reach("stopped"), "reach", "stopped", "pass", "finished");
}

static void a_game_hangs_with_or_without_the_cpu(void **state) {
    (void)state;
    const cli_run *run = reach("spins, paused, joins");
    assert_result(run, "reach", "spins", "fail", "hang");
    assert_result(run, "reach", "paused", "fail", "hang");
    assert_result(run, "reach", "joins", "fail", "hang");
}

static void *spin(void *began) {
    for (;;) atomic_store((atomic_bool *)began, true);
    return NULL;
}

/* Looks that are said to be an hour apart stand for a machine that gives the game next to no time.
 */
static void a_starved_game_is_charged_its_cpu_time(void **state) {
    (void)state;
    for (int in_thread = 0; in_thread < 2; in_thread++) {
        atomic_bool *began = process_share(sizeof *began);
        int output;
        pid_t child = process_fork(&output);
        if (!child) {
            pthread_t thread;
            if (!in_thread) spin(began);
            if (pthread_create(&thread, NULL, spin, began) == 0) pthread_join(thread, NULL);
            _exit(1);
        }
        while (!atomic_load(began)) usleep(1000);
        stopwatch watch = {0};
        for (; watch.seconds < 0.03; usleep(5000)) stopwatch_look(&watch, child, 3600);
        clockid_t clock;
        struct timespec used;
        assert_int_equal(clock_getcpuclockid(child, &clock), 0);
        assert_int_equal(clock_gettime(clock, &used), 0);
        process_stop(child);
        close(output);
        munmap(began, sizeof *began);
        assert_true(watch.seconds <= (double)used.tv_sec + 1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stopped_game_has_not_hung),
        cmocka_unit_test(a_game_hangs_with_or_without_the_cpu),
        cmocka_unit_test(a_starved_game_is_charged_its_cpu_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
