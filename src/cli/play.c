/* foothold play */
#include "play/play.h"

#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "cli/command.h"
#include "session/rerun.h"

typedef struct options {
    common_options common;
    const char *record;
} options;

static const flag start_flag = {"--level", "LEVEL", "Begin with this level (default: the first)",
                                flag_read_list, offsetof(options, common.session.levels)};
static const flag record_flag = {"--record", "FILE", "Write what you play as a replay",
                                 flag_read_string, offsetof(options, record)};

/* Any file that is not a project or a module is taken for one. */
static bool names_replay(const char *path) {
    if (path_ends_with(path, REPLAY_SUFFIX)) return !folder_exists(path);
    return file_exists(path) && !folder_exists(path) && !path_ends_with(path, ".ini") &&
           !strstr(path_name(path), ".so");
}

static int play_from(const char *level, const options *typed, play_options wanted,
                     struct error *error) {
    const struct session *session = wanted.session;
    wanted.levels = session->project.levels.count ? session->project.levels : session->game.levels;
    int found = string_list_find(&wanted.levels, level);
    if (found < 0) wanted.levels = (string_list){(char **)&level, 1, 1};
    wanted.first_level = found < 0 ? 0 : (size_t)found;
    wanted.record = typed->record;
    wanted.out = typed->common.out;
    bool crashed = false;
    if (!play_run(&wanted, &crashed, error)) return REFUSED;
    return crashed ? STATUS_FAILED : STATUS_PASSED;
}

/* How what will be shown differs from what was recorded, for free(); or NULL. */
static char *describe_difference(const struct session *session, const replay *recorded,
                                 const char *path) {
    if (recorded->display.hz != 0)
        return string_copy("This replay is for a simulated display. Here its inputs go to `tick`.");
    results list = {0};
    struct result *result = results_add(&list, "replay", recorded->level);
    rerun_compare(session, recorded, path, result);
    char *notice =
        result->outcome == OUTCOME_FAIL ? string_format("This replay %s", result->message) : NULL;
    results_free(&list);
    return notice;
}

static int watch(options *typed, struct error *error) {
    if (typed->common.session.levels.count || typed->common.session.has_seed) {
        error_set(error, "a replay has its own level and seed; leave out --level and --seed");
        return REFUSED;
    }
    replay recorded;
    struct session session;
    int status = REFUSED;
    if (common_open_replay(&typed->common, &recorded, &session, error)) {
        char *notice = describe_difference(&session, &recorded, typed->common.operands.items[0]);
        terminal screen = terminal_open();
        if (notice) terminal_say(&screen, "%s", notice);
        play_options wanted = {.session = &session, .watched = &recorded, .notice = notice};
        status = play_from(recorded.level, typed, wanted, error);
        free(notice);
    }
    session_free(&session);
    replay_free(&recorded);
    return status;
}

static int run(void *parsed, struct error *error) {
    options *typed = parsed;
    const string_list *operands = &typed->common.operands;
    if (operands->count && names_replay(operands->items[0])) return watch(typed, error);
    /* Not common_open_session: playing leaves the last check's verdicts alone. */
    session_options wanted = typed->common.session;
    if (operands->count) wanted.target = operands->items[0];
    wanted.fresh = true;
    struct session session;
    int status = session_open(&wanted, &session, error)
                     ? play_from(session.levels.items[0].name, typed,
                                 (play_options){.session = &session}, error)
                     : REFUSED;
    session_free(&session);
    return status;
}

const command play_command = {
    .name = "play",
    .operands = "[TARGET | REPLAY]",
    .most_operands = 1,
    .summary = "Play the game in a window, or watch a replay and take over from it.",
    .flags = (const flag *const[]){&start_flag, &set_flag, &seed_flag, &record_flag, &target_flag,
                                   &module_flag, NULL},
    .examples = (const char *const[]){"Play one level, and keep the run",
                                      "foothold play --level levels/3.tmx --record 3.replay",
                                      "Watch it, with a weaker jump",
                                      "foothold play 3.replay --set JUMP_SPEED=700", NULL},
    .options_size = sizeof(options),
    .run = run};
