/* foothold mutate */
#include "study/mutate.h"

#include "cli/command.h"
#include "cli/runner.h"

static int run(command_options *options, struct session *session, struct error *error) {
    mutations list = {0};
    runner study = {.all_or_nothing = true};
    bool ok = options_open_session(options, session, error) &&
              mutations_make(session, options_checks(options, session), !options->named_only, &list,
                             error) &&
              (list.count ||
               FAIL(error, "there are no mutants to try; add a [mutant NAME] to " PROJECT_FILE)) &&
              runner_open(&study, "mutate", options, session, error);
    check_set checks = 0;
    for (size_t i = 0; i < list.count; i++) checks |= list.items[i].checks;
    if (ok && runner_check_baseline(&study, session, checks)) {
        job_list jobs = {0};
        mutations_add_jobs(&list, session, &jobs);
        runner_run(&study, &jobs);
    }
    int status = ok ? runner_close(&study) : REFUSED;
    mutations_free(&list);
    return status;
}

static const flag named_flag = {"--named", NULL, "Try only the mutants that foothold.ini names",
                                flag_read_switch, OPTION(named_only)};

const command mutate_command = {
    .name = "mutate",
    .operands = "[TARGET]",
    .most_operands = 1,
    .summary = "Break the game on purpose, and see whether the checks notice.",
    .flags = (const flag *const[]){&named_flag, &only_flag, &level_flag, &set_flag, &seed_flag,
                                   &jobs_flag, &budget_flag, &time_limit_flag, &fresh_flag,
                                   &module_flag, &shard_flag, &out_flag, &verbose_flag, NULL},
    .examples = (const char *const[]){"In CI: does the gate still catch what it was built for?",
                                      "foothold mutate --named",
                                      "Which parameters does no level depend on?",
                                      "foothold mutate --only reach", NULL},
    .run = run};
