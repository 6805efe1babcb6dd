/* foothold margins */
#include "study/margins.h"

#include "cli/command.h"
#include "cli/runner.h"

static int run(command_options *options, struct session *session, struct error *error) {
    job_list jobs = {0};
    runner study = {0};
    bool ok = options_open_session(options, session, error) &&
              margins_add_jobs(session, &options->session.params, &jobs, error) &&
              (jobs.count ||
               FAIL(error, "the game has no parameters to move; list them in fh_game.params")) &&
              runner_open(&study, "margins", options, session, error);
    if (ok && runner_check_baseline(&study, session, CHECK_SET(CHECK_REACH)))
        runner_run(&study, &jobs);
    jobs_free(&jobs);
    return ok ? runner_close(&study) : REFUSED;
}

static const flag param_flag = {"--param", "NAME", "Move only this parameter; may be repeated",
                                flag_read_list, OPTION(session.params)};

const command margins_command = {
    .name = "margins",
    .operands = "[TARGET]",
    .most_operands = 1,
    .summary = "Find how far each parameter can move before a level fails.",
    .flags = (const flag *const[]){&param_flag, &level_flag, &set_flag, &seed_flag, &jobs_flag,
                                   &budget_flag, &time_limit_flag, &fresh_flag, &module_flag,
                                   &shard_flag, &out_flag, &verbose_flag, NULL},
    .examples = (const char *const[]){"How much weaker could the jump be?",
                                      "foothold margins --param JUMP_SPEED", NULL},
    .run = run};
