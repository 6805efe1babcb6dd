/* foothold check */
#include "checks/rules/hunt.h"
#include "cli/command.h"
#include "cli/runner.h"
#include "study/blame.h"

/* A long time limit is for a hunt, and so is a budget that the other checks cannot use, if a time
 * limit bounds that. */
static void plan_hunt(const command_options *options, struct session *session, check_set *checks) {
    if (!(session->project.time_limit > 0)) return;
    level_context game = session_context(session);
    if (!session->project.budget)
        session->hunt_ticks =
            options->only ? HUNT_ENDLESS : hunt_spare_ticks(&game, session->levels.count);
    bool has_excess = level_budget(&game) > level_effort(&game) + level_surplus(&game);
    if (!options->only && (session->hunt_ticks || has_excess)) *checks |= CHECK_SET(CHECK_HUNT);
}

static int run(command_options *options, struct session *session, struct error *error) {
    options->session.takes_seeds = true;
    if (!options_open_session(options, session, error)) return REFUSED;
    check_set checks = options_checks(options, session);
    if ((options->save || session->shorten) && !(checks & CHECK_SET(CHECK_REACH)))
        return REFUSE(error, "%s the routes that reach finds, so --only must include reach",
                      options->save ? "--save keeps" : "--shorten works on");
    if (session->confirm_in && !(checks & CHECK_SET(CHECK_REACH)))
        return REFUSE(error,
                      "--confirm plays the routes that reach finds, so --only must include reach");
    plan_hunt(options, session, &checks);
    /* --save changes the routes that the journal's plan rests on, and --confirm uses a browser,
     * whose version the plan does not hold. */
    runner checker = {.live = true,
                      .resumable =
                          session->project.seeds.count && !options->save && !session->confirm_in};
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

static const flag confirm_flag = {"--confirm", NULL,
                                  "A browser game's routes must win in Chromium too",
                                  flag_read_switch, OPTION(session.confirm)};

const command check_command = {
    .name = "check",
    .operands = "[TARGET]",
    .most_operands = 1,
    .summary = "Play every level of a game, and report what is wrong with it.",
    .flags = (const flag *const[]){&only_flag, &level_flag, &set_flag, &seed_flag, &seeds_flag,
                                   &jobs_flag, &budget_flag, &time_limit_flag, &fresh_flag,
                                   &save_flag, &shorten_flag, &confirm_flag, &bot_flag, &runs_flag,
                                   &module_flag, &shard_flag, &out_flag, &verbose_flag, NULL},
    .examples =
        (const char *const[]){"Check the game in this folder, and keep its routes to commit",
                              "foothold check --save", "Would stronger gravity break a level?",
                              "foothold check --only reach --set GRAVITY=3",
                              "Can the generated levels be finished?",
                              "foothold check --only reach --seeds 1..100", NULL},
    .run = run};
