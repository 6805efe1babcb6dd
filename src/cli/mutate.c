/* foothold mutate */
#include "study/mutate.h"

#include "cli/campaign.h"
#include "cli/command.h"

typedef struct mutate_options {
    common_options common;
    bool named_only;
} mutate_options;

static int hunt_mutants(const common_options *options, const setup *ready, const mutations *list,
                        error *why) {
    if (!list->count) {
        error_set(why, "there are no mutants to try; add a [mutant NAME] to " PROJECT_FILE);
        return REFUSED;
    }
    check_set checks = 0;
    for (size_t i = 0; i < list->count; i++) checks |= list->items[i].checks;
    campaign run = {0};
    if (!campaign_open(&run, "mutate", options, ready, why)) return REFUSED;
    if (campaign_require_green(&run, checks)) {
        job_list jobs = {0};
        mutations_add_jobs(list, ready, &jobs);
        campaign_run(&run, &jobs);
    }
    return campaign_close(&run);
}

static int run(void *parsed, error *why) {
    mutate_options *options = parsed;
    setup ready;
    mutations list = {0};
    bool ok = common_open_setup(&options->common, &ready, why) &&
              mutations_make(&ready, common_checks(&options->common, &ready), !options->named_only,
                             &list, why);
    int status = ok ? hunt_mutants(&options->common, &ready, &list, why) : REFUSED;
    mutations_free(&list);
    setup_free(&ready);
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
