/* How mutants share a time limit. The tasks only sleep, and are judged by a count, not a clock. */
#include <signal.h>
#include <unistd.h>

#include "base/clock.h"
#include "run/pool.h"
#include "support/test.h"

static volatile sig_atomic_t resumed;

static void count_resume(int number) {
    (void)number;
    resumed = resumed + 1;
}

/* Lasts for its first turn, and then for longer than a second one would be. */
static void run(void *context, size_t task) {
    (void)context;
    sigaction(SIGCONT, &(struct sigaction){.sa_handler = count_resume}, NULL);
    while (!resumed && own_progress->order == ORDER_GO_ON) usleep(1000);
    for (int i = 0; !task && i < 60; i++) usleep(10000);
    text answer = {0};
    text_printf(&answer, "%c", '0' + resumed);
    pool_send(&answer);
}

static void received(void *context, size_t task, const text *message) {
    if (!task) *(char *)context = message->items[0];
}

static bool finished(void *context, size_t task, const char *failure) {
    (void)context, (void)task;
    assert_null(failure);
    return false;
}

static void waiting(void *context, const size_t *tasks, const task_progress *const *each,
                    size_t count) {
    (void)context, (void)tasks, (void)each, (void)count;
}

static void a_task_that_was_paused_once_runs_to_its_end(void **state) {
    (void)state;
    char pauses = 0;
    pool_run(&(pool_plan){4, 1, clock_seconds() + 3, &pauses, run, received, finished, waiting,
                          .pause_once = true});
    assert_in_range(pauses, '0', '1');
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_task_that_was_paused_once_runs_to_its_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
