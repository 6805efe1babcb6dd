/* foothold sweep */
#include "study/sweep.h"

#include "cli/campaign.h"
#include "cli/command.h"

typedef struct sweep_options {
    common_options common;
    factors varied;
} sweep_options;

static int run_cells(const sweep_options *options, const sweep *plan, struct error *error) {
    const common_options *common = &options->common;
    const struct session *first = &plan->builds.items[0];
    check_set checks = common->only;
    struct error ignored;
    if (common->session.bots.count || !checks)
        check_set_parse(common->session.bots.count ? "bot" : "reach", &checks, &ignored);
    campaign run = {.tabulated = true, .resumable = true};
    if (!campaign_open(&run, "sweep", common, first, error)) return REFUSED;
    json_object_set_new(run.report.document, "factors", factors_to_json(&options->varied));
    job_list jobs = {0};
    sweep_add_jobs(plan, check_set_applicable(checks, first, &run.skipped), &jobs);
    campaign_run(&run, &jobs);
    return campaign_close(&run);
}

static int run(void *parsed, struct error *error) {
    sweep_options *options = parsed;
    common_options *common = &options->common;
    if (!options->varied.count) {
        error_set(error, "sweep needs at least one --vary NAME=A,B,...");
        return REFUSED;
    }
    common_begin(common);
    sweep plan;
    int status = sweep_open(&common->session, &options->varied, &plan, error)
                     ? run_cells(options, &plan, error)
                     : REFUSED;
    sweep_free(&plan);
    return status;
}

static void release(void *parsed) {
    factors_free(&((sweep_options *)parsed)->varied);
}

static bool read_factor(const char *typed, void *field, struct error *error) {
    return factors_parse(field, typed, error);
}

static const flag vary_flag = {"--vary", "NAME=A,B,...",
                               "Values, default, or LOW..HIGH:STEP; NAME may be module",
                               read_factor, offsetof(sweep_options, varied)};

const command sweep_command = {
    .name = "sweep",
    .operands = "[TARGET]",
    .most_operands = 1,
    .summary = "Try every combination of some values, and show what each one does.",
    .flags = (const flag *const[]){&vary_flag, &bot_flag, &runs_flag, &only_flag, &level_flag,
                                   &set_flag, &seed_flag, &jobs_flag, &budget_flag, &fresh_flag,
                                   &module_flag, &shard_flag, &out_flag, NULL},
    .examples =
        (const char *const[]){
            "Which jumps can finish which levels?", "foothold sweep --vary JUMP_SPEED=600..800:50",
            "Is the new build harder than the old?",
            "foothold sweep --vary module=old.so,new.so --bot default --runs 100", NULL},
    .options_size = sizeof(sweep_options),
    .run = run,
    .release = release};
