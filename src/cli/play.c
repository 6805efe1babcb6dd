/* foothold play */
#include "play/play.h"

#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "cli/command.h"
#include "session/rerun.h"

static const flag start_flag = {"--level", "LEVEL", "Begin with this level (default: the first)",
                                flag_read_list, OPTION(session.levels)};
static const flag record_flag = {"--record", "FILE", "Write what you play as a replay",
                                 flag_read_string, OPTION(record)};
static const flag save_flag = {"--save", NULL, "Keep a win as the level's saved route",
                               flag_read_switch, OPTION(save)};
static const flag shapes_flag = {"--shapes", NULL,
                                 "Show a browser game in Foothold's window, as flat shapes",
                                 flag_read_switch, OPTION(shapes)};

/* Any file that is not a project or a module is taken for a replay. */
static bool names_replay(const char *path) {
    if (path_ends_with(path, REPLAY_SUFFIX)) return !folder_exists(path);
    return file_exists(path) && !folder_exists(path) && !path_ends_with(path, ".ini") &&
           !strstr(path_name(path), ".so");
}

static void warn_of_changes(const struct session *session, bool has_seed) {
    terminal screen = terminal_open();
    char *changes = session_describe_changes(session);
    if (*changes)
        terminal_say(&screen,
                     "This is played with %s. `check` plays a saved route with its own values.",
                     changes);
    if (has_seed) terminal_say(&screen, "`check` needs the same --seed to play this route alike.");
    free(changes);
}

static int play_from(const char *level, const command_options *options, play_options wanted,
                     struct error *error) {
    const struct session *session = wanted.session;
    wanted.levels = session->project.levels.count ? session->project.levels : session->game.levels;
    int found = string_list_find(&wanted.levels, level);
    if (found < 0) wanted.levels = (string_list){(char **)&level, 1, 1};
    wanted.first_level = found < 0 ? 0 : (size_t)found;
    wanted.record = options->record;
    wanted.out = options->out;
    wanted.save = options->save;
    const target_kind *kind = target_kind_of(&session->project);
    if (options->shapes && kind->has_window)
        return REFUSE(error, "--shapes is for browser games; this one has a window of its own");
    wanted.in_browser = !options->shapes && kind->can_browse && kind->can_browse();
    wanted.own_window = kind->has_window || wanted.in_browser;
    if (options->save) warn_of_changes(session, options->session.has_seed);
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

static int watch(command_options *options, struct session *session, struct error *error) {
    if (options->session.levels.count || options->session.has_seed)
        return REFUSE(error, "a replay has its own level and seed; leave out --level and --seed");
    replay recorded;
    int status = REFUSED;
    if (options_open_replay(options, &recorded, session, error)) {
        char *notice = describe_difference(session, &recorded, options->operands.items[0]);
        terminal screen = terminal_open();
        if (notice) terminal_say(&screen, "%s", notice);
        play_options wanted = {.session = session, .watched = &recorded, .notice = notice};
        status = play_from(recorded.level, options, wanted, error);
        free(notice);
    }
    replay_free(&recorded);
    return status;
}

static int run(command_options *options, struct session *session, struct error *error) {
    const string_list *operands = &options->operands;
    if (operands->count && names_replay(operands->items[0])) return watch(options, session, error);
    options->session.fresh = true;
    if (!options_open_session(options, session, error)) return REFUSED;
    return play_from(session->levels.items[0].name, options, (play_options){.session = session},
                     error);
}

const command play_command = {
    .name = "play",
    .operands = "[TARGET | REPLAY]",
    .most_operands = 1,
    .summary = "Play the game in a window, or watch a replay and take over from it.",
    .flags = (const flag *const[]){&start_flag, &set_flag, &seed_flag, &record_flag, &save_flag,
                                   &shapes_flag, &target_flag, &module_flag, NULL},
    .examples = (const char *const[]){"Play one level, and keep the run",
                                      "foothold play --level levels/3.tmx --record 3.replay",
                                      "Win a level by hand, for check to guard",
                                      "foothold play --level levels/3.tmx --save",
                                      "Watch a replay, with a weaker jump",
                                      "foothold play 3.replay --set JUMP_SPEED=700", NULL},
    .run = run};
