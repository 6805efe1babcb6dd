/* foothold mutate */
#include "study/mutate.h"

#include "cli/campaign.h"
#include "cli/command.h"

typedef struct mutate_options {
    common_options common;
    bool named_only;
} mutate_options;

static int hunt_mutants(const common_options *options, const struct session *session,
                        const mutations *list, struct error *error) {
    if (!list->count) {
        error_set(error, "there are no mutants to try; add a [mutant NAME] to " PROJECT_FILE);
        return REFUSED;
    }
    check_set checks = 0;
    for (size_t i = 0; i < list->count; i++) checks |= list->items[i].checks;
    campaign run = {0};
    if (!campaign_open(&run, "mutate", options, session, error)) return REFUSED;
    if (campaign_require_green(&run, checks)) {
        job_list jobs = {0};
        mutations_add_jobs(list, session, &jobs);
        campaign_run(&run, &jobs);
    }
    return campaign_close(&run);
}

static int run(void *parsed, struct error *error) {
    mutate_options *options = parsed;
    struct session session;
    mutations list = {0};
    bool ok = common_open_session(&options->common, &session, error) &&
              mutations_make(&session, common_checks(&options->common, &session),
                             !options->named_only, &list, error);
    int status = ok ? hunt_mutants(&options->common, &session, &list, error) : REFUSED;
    mutations_free(&list);
    session_free(&session);
    return status;
}

static const flag named_flag = {"--named", NULL, "Try only the mutants that foothold.ini names",
                                flag_read_switch, offsetof(mutate_options, named_only)};

const command mutate_command = {
    .name = "mutate",
    .operands = "[TARGET]",
    .most_operands = 1,
    .summary = "Break the game on purpose, and see whether the checks notice.",
    .flags = (const flag *const[]){&named_flag, &only_flag, &level_flag, &set_flag, &seed_flag,
                                   &jobs_flag, &budget_flag, &fresh_flag, &module_flag, &shard_flag,
                                   &out_flag, NULL},
    .examples = (const char *const[]){"In CI: does the gate still catch what it was built for?",
                                      "foothold mutate --named",
                                      "Which parameters does no level depend on?",
                                      "foothold mutate --only reach", NULL},
    .options_size = sizeof(mutate_options),
    .run = run};
