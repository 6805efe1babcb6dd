/* foothold check */
#include "cli/command.h"
#include "cli/runner.h"
#include "study/blame.h"

static int run(command_options *options, struct session *session, struct error *error) {
    if (!options_open_session(options, session, error)) return REFUSED;
    check_set checks = options_checks(options, session);
    if ((options->save || session->shorten) && !(checks & CHECK_SET(CHECK_REACH)))
        return REFUSE(error, "%s the routes that reach finds, so --only must include reach",
                      options->save ? "--save keeps" : "--shorten works on");
    runner checker = {.live = true};
    if (!runner_open(&checker, "check", options, session, error)) return REFUSED;
    job_list jobs = {0};
    jobs_add(&jobs, session, check_set_applicable(checks, session, &checker.skipped));
    for (size_t i = 0; i < jobs.count; i++) jobs.items[i].review = blame_review;
    runner_run(&checker, &jobs);
    if (options->save)
        terminal_say(&checker.report.screen, "saved %zu route%s in %s", checker.routes_saved,
                     checker.routes_saved == 1 ? "" : "s", session->project.routes);
    return runner_close(&checker);
}

static const flag save_flag = {"--save", NULL, "Keep each winning route in the project",
                               flag_read_switch, OPTION(save)};

static const flag shorten_flag = {"--shorten", "TICKS",
                                  "Spend this much more on making each route faster: 2M",
                                  flag_read_count, OPTION(session.shorten)};

const command check_command = {
    .name = "check",
    .operands = "[TARGET]",
    .most_operands = 1,
    .summary = "Play every level of a game, and report what is wrong with it.",
    .flags = (const flag *const[]){&only_flag, &level_flag, &set_flag, &seed_flag, &jobs_flag,
                                   &budget_flag, &time_limit_flag, &fresh_flag, &save_flag,
                                   &shorten_flag, &bot_flag, &runs_flag, &module_flag, &shard_flag,
                                   &out_flag, NULL},
    .examples =
        (const char *const[]){"Check the game in this folder, and keep its routes to commit",
                              "foothold check --save", "Would stronger gravity break a level?",
                              "foothold check --only reach --set GRAVITY=3", NULL},
    .run = run};
