/* Messages between two processes, and the inputs that a lazy save is made of. */
#include "target/remote/mailbox.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/test.h"
#include "target/input_tree.h"

/* Starts a process that echoes so many messages. It exits with 0 if it is hung up on first. */
static pid_t start_echo(int most, mailbox_end *worker) {
    mailbox *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    pid_t child = fork();
    close(ends[child != 0]);
    *worker = (mailbox_end){shared, MAILBOX_WORKER, .lifeline = ends[0]};
    if (child) return child;
    mailbox_end game = {shared, MAILBOX_GAME, .lifeline = ends[1]};
    for (text message = {0}; most--;)
        if (!mailbox_receive(&game, &message) || !mailbox_send(&game, &message)) _exit(0);
    _exit(1);
}

static void messages_of_any_size_come_back_whole(void **state) {
    (void)state;
    mailbox_end worker;
    pid_t child = start_echo(100, &worker);
    size_t room = sizeof worker.shared->bytes;
    const size_t sizes[] = {0, 1, room - 1, room, room + 1, 3 * room, 0, 7};
    text sent = {0}, came = {0};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        for (sent.count = 0; sent.count < sizes[i];) {
            char next = (char)((sent.count + i) % 251);
            LIST_PUSH(&sent, next);
        }
        assert_true(mailbox_send(&worker, &sent) && mailbox_receive(&worker, &came));
        assert_int_equal(came.count, sizes[i]);
        if (came.count) assert_memory_equal(came.items, sent.items, came.count);
    }
    close(worker.lifeline);
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    LIST_FREE(&sent);
    LIST_FREE(&came);
}

static void a_wait_ends_when_the_game_has_gone_and_leaves_errno_alone(void **state) {
    (void)state;
    mailbox_end worker;
    pid_t child = start_echo(0, &worker);
    text message = {0};
    errno = EDOM;
    assert_false(mailbox_send(&worker, &message) && mailbox_receive(&worker, &message));
    assert_int_equal(errno, EDOM);
    waitpid(child, NULL, 0);
    close(worker.lifeline);
}

static void play(input_tree *tree, const char *buttons) {
    for (; *buttons; buttons++) input_tree_add_tick(tree, (uint32_t)(*buttons - '0'));
}

static void inputs_since_a_position_are_given_only_for_its_descendants(void **state) {
    (void)state;
    input_tree tree = input_tree_open(1 << 20);
    input_tree_tip start = input_tree_keep(&tree);
    play(&tree, "1122");
    input_tree_tip kept = input_tree_keep(&tree);
    play(&tree, "2333");
    inputs since = {0};
    assert_true(input_tree_inputs_since(&tree, kept, 4, &since));
    assert_int_equal(since.count, 2);
    assert_memory_equal(since.items, ((input_run[]){{2, 1}, {3, 3}}), 2 * sizeof(input_run));
    assert_true(input_tree_inputs_since(&tree, start, 8, &since));
    assert_int_equal(inputs_ticks(&since), 8);

    input_tree_return(&tree, kept);
    play(&tree, "44");
    assert_true(input_tree_inputs_since(&tree, kept, 2, &since));
    input_tree_return(&tree, start);
    play(&tree, "33222333");
    assert_false(input_tree_inputs_since(&tree, kept, 4, &since));
    LIST_FREE(&since);
    input_tree_close(&tree);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_of_any_size_come_back_whole),
        cmocka_unit_test(a_wait_ends_when_the_game_has_gone_and_leaves_errno_alone),
        cmocka_unit_test(inputs_since_a_position_are_given_only_for_its_descendants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
