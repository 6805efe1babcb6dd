/* foothold replay */
#include <inttypes.h>

#include "checks/displays/display.h"
#include "cli/command.h"
#include "session/rerun.h"

static int run(command_options *options, struct session *session, struct error *error) {
    replay recorded;
    if (!options_open_replay(options, &recorded, session, error)) {
        replay_free(&recorded);
        return REFUSED;
    }
    results list = {0};
    struct result *result = results_add(&list, "replay", recorded.level);
    rerun_compare(session, &recorded, options->operands.items[0], result);
    int status = results_status(&list);
    if (results_find_kind(&list, KIND_REFUSED)) {
        status = REFUSE(error, "%s: %s", recorded.level, result->message);
    } else {
        terminal screen = terminal_open();
        screen.verbose = true; /* there is one result, and no other report of it */
        char *changes = session_describe_changes(session);
        bool shown = recorded.display.hz != 0;
        terminal_say(&screen, "%s: seed %" PRIu64 "%s%s%s%s", session->game.name, recorded.seed,
                     *changes ? ", with " : "", changes, shown ? ", at " : "",
                     shown ? display_describe(&recorded.display).words : "");
        terminal_result(&screen, result, ".");
        terminal_close(&screen);
        free(changes);
    }
    results_free(&list);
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
    .run = run};
