/* foothold check */
#include "cli/campaign.h"
#include "cli/command.h"
#include "study/blame.h"

typedef struct check_options {
    common_options common;
    bool save;
} check_options;

typedef struct saver {
    campaign campaign;
    size_t saved;
} saver;

static void save_route(campaign *run, const result *made) {
    if (!result_is(made, reach_check.name, OUTCOME_PASS)) return;
    const setup *ready = run->report.setup;
    replay route;
    error why;
    if (result_read_replay(made, &ready->game.buttons, &route, &why) &&
        replay_save_route(&ready->project, &route, &why)) {
        ((saver *)run)->saved++;
    } else {
        terminal_complain(&run->report.screen, "%s", why.message);
        run->report.write_failed = true;
    }
    replay_free(&route);
}

static int check_levels(const check_options *options, const setup *ready, error *why) {
    check_set checks = common_checks(&options->common, ready);
    if (options->save && !(checks & check_set_of(&reach_check))) {
        error_set(why, "--save keeps the routes that reach finds, so --only must include reach");
        return REFUSED;
    }
    if (ready->shorten && !(checks & check_set_of(&reach_check))) {
        error_set(why,
                  "--shorten works on the routes that reach finds, so --only must include reach");
        return REFUSED;
    }
    saver self = {.campaign.on_result = options->save ? save_route : NULL};
    campaign *run = &self.campaign;
    if (!campaign_open(run, "check", &options->common, ready, why)) return REFUSED;
    job_list jobs = {0};
    jobs_add(&jobs, ready, check_set_applicable(checks, ready, &run->skipped));
    for (size_t i = 0; i < jobs.count; i++) jobs.items[i].work = blame_work;
    campaign_run(run, &jobs);
    if (options->save)
        terminal_say(&run->report.screen, "saved %zu route%s in %s", self.saved,
                     self.saved == 1 ? "" : "s", ready->project.routes);
    return campaign_close(run);
}

static int run(void *parsed, error *why) {
    check_options *options = parsed;
    setup ready;
    int status = common_open_setup(&options->common, &ready, why)
                     ? check_levels(options, &ready, why)
                     : REFUSED;
    setup_free(&ready);
    return status;
}

static const flag save_flag = {"--save", NULL, "Keep each winning route in the project",
                               flag_read_switch, offsetof(check_options, save)};

static const flag shorten_flag = {"--shorten", "TICKS",
                                  "Spend this much more on making each route faster: 2M",
                                  flag_read_count, offsetof(check_options, common.setup.shorten)};

const command check_command = {
    .name = "check",
    .operands = "[TARGET]",
    .most_operands = 1,
    .summary = "Play every level of a game, and report what is wrong with it.",
    .flags = (const flag *const[]){&only_flag, &level_flag, &set_flag, &seed_flag, &jobs_flag,
                                   &budget_flag, &fresh_flag, &save_flag, &shorten_flag, &bot_flag,
                                   &runs_flag, &module_flag, &shard_flag, &out_flag, NULL},
    .examples =
        (const char *const[]){"Check the game in this folder, and keep its routes to commit",
                              "foothold check --save", "Would stronger gravity break a level?",
                              "foothold check --only reach --set GRAVITY=3", NULL},
    .options_size = sizeof(check_options),
    .run = run};
