/* foothold margins */
#include "study/margins.h"

#include "cli/campaign.h"
#include "cli/command.h"

typedef struct margins_options {
    common_options common;
    string_list params;
} margins_options;

static int measure(const common_options *options, const struct session *session, job_list *jobs,
                   struct error *error) {
    if (!jobs->count) {
        error_set(error, "the game has no parameters to move; list them in fh_game.params");
        return REFUSED;
    }
    campaign run = {0};
    if (!campaign_open(&run, "margins", options, session, error)) return REFUSED;
    if (campaign_require_green(&run, CHECK_SET(CHECK_REACH))) campaign_run(&run, jobs);
    return campaign_close(&run);
}

static int run(void *parsed, struct error *error) {
    margins_options *options = parsed;
    struct session session;
    job_list jobs = {0};
    bool ok = common_open_session(&options->common, &session, error) &&
              margins_add_jobs(&session, &options->params, &jobs, error);
    int status = ok ? measure(&options->common, &session, &jobs, error) : REFUSED;
    jobs_free(&jobs);
    session_free(&session);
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
