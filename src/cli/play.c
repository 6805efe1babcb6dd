/* foothold play */
#include "play/play.h"

#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "checks/rerun.h"
#include "cli/command.h"

typedef struct options {
    common_options common;
    const char *record;
} options;

static const flag start_flag = {"--level", "LEVEL", "Begin with this level (default: the first)",
                                flag_read_list, offsetof(options, common.setup.levels)};
static const flag record_flag = {"--record", "FILE", "Write what you play as a replay",
                                 flag_read_string, offsetof(options, record)};

/* Any file that is not a project or a module is taken for one. */
static bool names_replay(const char *path) {
    if (path_ends_with(path, REPLAY_SUFFIX)) return !folder_exists(path);
    return file_exists(path) && !folder_exists(path) && !path_ends_with(path, ".ini") &&
           !strstr(path_name(path), ".so");
}

static int play_from(const char *level, const options *typed, play_options wanted, error *why) {
    const setup *ready = wanted.ready;
    wanted.levels = ready->project.levels.count ? ready->project.levels : ready->game.levels;
    int found = string_list_find(&wanted.levels, level);
    if (found < 0) wanted.levels = (string_list){(char **)&level, 1, 1};
    wanted.first_level = found < 0 ? 0 : (size_t)found;
    wanted.record = typed->record;
    wanted.out = typed->common.out;
    bool crashed = false;
    if (!play_run(&wanted, &crashed, why)) return REFUSED;
    return crashed ? STATUS_FAILED : STATUS_PASSED;
}

/* How what will be shown differs from what was recorded, for free(); or NULL. */
static char *describe_difference(const setup *ready, const replay *recorded, const char *path) {
    if (recorded->display.hz != 0)
        return string_copy("This replay is for a simulated display. Here its inputs go to `tick`.");
    results list = {0};
    result *made = results_add(&list, "replay", recorded->level);
    rerun_compare(ready, recorded, path, made);
    char *notice =
        made->outcome == OUTCOME_FAIL ? string_format("This replay %s", made->message) : NULL;
    results_free(&list);
    return notice;
}

static int watch(options *typed, error *why) {
    if (typed->common.setup.levels.count || typed->common.setup.has_seed) {
        error_set(why, "a replay has its own level and seed; leave out --level and --seed");
        return REFUSED;
    }
    replay recorded;
    setup ready;
    int status = REFUSED;
    if (common_open_replay(&typed->common, &recorded, &ready, why)) {
        char *notice = describe_difference(&ready, &recorded, typed->common.operands.items[0]);
        terminal screen = terminal_open();
        if (notice) terminal_say(&screen, "%s", notice);
        play_options wanted = {.ready = &ready, .watched = &recorded, .notice = notice};
        status = play_from(recorded.level, typed, wanted, why);
        free(notice);
    }
    setup_free(&ready);
    replay_free(&recorded);
    return status;
}

static int run(void *parsed, error *why) {
    options *typed = parsed;
    const string_list *operands = &typed->common.operands;
    if (operands->count && names_replay(operands->items[0])) return watch(typed, why);
    /* Not common_open_setup: playing leaves the last check's verdicts alone. */
    setup_options wanted = typed->common.setup;
    if (operands->count) wanted.target = operands->items[0];
    wanted.fresh = true;
    setup ready;
    int status = setup_open(&wanted, &ready, why) ? play_from(ready.levels.items[0].name, typed,
                                                              (play_options){.ready = &ready}, why)
                                                  : REFUSED;
    setup_free(&ready);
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
