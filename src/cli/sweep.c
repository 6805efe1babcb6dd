/* foothold sweep */
#include "cli/command.h"
#include "cli/runner.h"

static int run_cells(const command_options *options, const sweep *plan, struct error *error) {
    const struct session *first = &plan->builds.items[0];
    check_set checks = options->only | (options->session.bots.count ? CHECK_SET(CHECK_BOT) : 0);
    if (!checks) checks = CHECK_SET(CHECK_REACH);
    runner study = {.tabulated = true, .resumable = true};
    if (!runner_open(&study, "sweep", options, first, error)) return REFUSED;
    json_object_set_new(study.report.document, "factors", factors_to_json(plan, &options->varied));
    job_list jobs = {0};
    sweep_add_jobs(plan, check_set_applicable(checks, first, &study.skipped), &jobs);
    runner_run(&study, &jobs);
    return runner_close(&study);
}

static int run(command_options *options, struct session *session, struct error *error) {
    (void)session; /* a sweep has one for each build */
    if (!options->varied.count)
        return REFUSE(error, "sweep needs at least one --vary NAME=A,B,...");
    options->session.takes_seeds = true;
    for (size_t i = 0; i < options->varied.count; i++)
        string_list_add(&options->session.params, options->varied.items[i].name);
    options_begin_run(options);
    sweep plan;
    int status = sweep_open(&options->session, &options->varied, &plan, error)
                     ? run_cells(options, &plan, error)
                     : REFUSED;
    sweep_free(&plan);
    return status;
}

static bool read_factor(const char *typed, void *field, struct error *error) {
    return factors_parse(field, typed, error);
}

static const flag vary_flag = {"--vary", "NAME=A,B,...",
                               "Values, default, or LOW..HIGH:STEP; NAME may be module",
                               read_factor, OPTION(varied)};

const command sweep_command = {
    .name = "sweep",
    .operands = "[TARGET]",
    .most_operands = 1,
    .summary = "Try every combination of some values, and show what each one does.",
    .flags = (const flag *const[]){&vary_flag, &bot_flag, &runs_flag, &only_flag, &level_flag,
                                   &set_flag, &seed_flag, &seeds_flag, &jobs_flag, &budget_flag,
                                   &time_limit_flag, &fresh_flag, &module_flag, &shard_flag,
                                   &out_flag, &verbose_flag, NULL},
    .examples =
        (const char *const[]){
            "Which jumps can finish which levels?", "foothold sweep --vary JUMP_SPEED=600..800:50",
            "Is the new build harder than the old?",
            "foothold sweep --vary module=old.so,new.so --bot default --runs 100", NULL},
    .run = run};
