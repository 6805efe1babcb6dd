/* foothold margins */
#include "study/margins.h"

#include "cli/campaign.h"
#include "cli/command.h"

typedef struct margins_options {
    common_options common;
    string_list params;
} margins_options;

static int measure(const common_options *options, const setup *ready, job_list *jobs, error *why) {
    if (!jobs->count) {
        error_set(why, "the game has no parameters to move; list them in fh_game.params");
        return REFUSED;
    }
    campaign run = {0};
    if (!campaign_open(&run, "margins", options, ready, why)) return REFUSED;
    if (campaign_require_green(&run, check_set_of(&reach_check))) campaign_run(&run, jobs);
    return campaign_close(&run);
}

static int run(void *parsed, error *why) {
    margins_options *options = parsed;
    setup ready;
    job_list jobs = {0};
    bool ok = common_open_setup(&options->common, &ready, why) &&
              margins_add_jobs(&ready, &options->params, &jobs, why);
    int status = ok ? measure(&options->common, &ready, &jobs, why) : REFUSED;
    jobs_free(&jobs);
    setup_free(&ready);
    return status;
}

static void release(void *parsed) {
    string_list_free(&((margins_options *)parsed)->params);
}

static const flag param_flag = {"--param", "NAME", "Move only this parameter; may be repeated",
                                flag_read_list, offsetof(margins_options, params)};

const command margins_command = {
    .name = "margins",
    .operands = "[TARGET]",
    .most_operands = 1,
    .summary = "Find how far each parameter can move before a level fails.",
    .flags = (const flag *const[]){&param_flag, &level_flag, &set_flag, &seed_flag, &jobs_flag,
                                   &budget_flag, &fresh_flag, &module_flag, &shard_flag, &out_flag,
                                   NULL},
    .examples = (const char *const[]){"How much weaker could the jump be?",
                                      "foothold margins --param JUMP_SPEED", NULL},
    .options_size = sizeof(margins_options),
    .run = run,
    .release = release};
