/* foothold replay */
#include <inttypes.h>

#include "checks/displays/display.h"
#include "checks/rerun.h"
#include "cli/command.h"

static int rerun_and_say(const char *path, const replay *recorded, const setup *ready, error *why) {
    results list = {0};
    result *made = results_add(&list, "replay", recorded->level);
    rerun_compare(ready, recorded, path, made);
    tally counted = tally_of(&list);
    int status = counted.refused ? REFUSED : tally_status(&counted);
    if (counted.refused) {
        error_set(why, "%s: %s", recorded->level, made->message);
    } else {
        terminal screen = terminal_open();
        char *changes = setup_describe_changes(ready);
        bool shown = recorded->display.hz != 0;
        terminal_say(&screen, "%s: seed %" PRIu64 "%s%s%s%s", ready->game.name, recorded->seed,
                     *changes ? ", with " : "", changes, shown ? ", at " : "",
                     shown ? display_describe(&recorded->display).words : "");
        terminal_result(&screen, made, ".");
        free(changes);
    }
    results_free(&list);
    return status;
}

static int run(void *parsed, error *why) {
    common_options *options = parsed;
    replay recorded;
    setup ready;
    int status = common_open_replay(options, &recorded, &ready, why)
                     ? rerun_and_say(options->operands.items[0], &recorded, &ready, why)
                     : REFUSED;
    setup_free(&ready);
    replay_free(&recorded);
    return status;
}

const command replay_command = {
    .name = "replay",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Run a replay again, and say where it stops matching.",
    .flags = (const flag *const[]){&set_flag, &target_flag, &module_flag, NULL},
    .examples = (const char *const[]){"Does this route still win with a weaker jump?",
                                      "foothold replay routes/1.replay --set JUMP_SPEED=700", NULL},
    .options_size = sizeof(common_options),
    .run = run};
