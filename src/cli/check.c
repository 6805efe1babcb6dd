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

static void save_route(campaign *run, const struct result *result) {
    if (!result_is(result, reach_check.name, OUTCOME_PASS)) return;
    const struct session *session = run->report.session;
    replay route;
    struct error error;
    if (result_read_replay(result, &session->game.buttons, &route, &error) &&
        replay_save_route(&session->project, &route, &error)) {
        ((saver *)run)->saved++;
    } else {
        terminal_complain(&run->report.screen, "%s", error.message);
        run->report.write_failed = true;
    }
    replay_free(&route);
}

static int check_levels(const check_options *options, const struct session *session,
                        struct error *error) {
    check_set checks = common_checks(&options->common, session);
    if (options->save && !(checks & CHECK_SET(CHECK_REACH))) {
        error_set(error, "--save keeps the routes that reach finds, so --only must include reach");
        return REFUSED;
    }
    if (session->shorten && !(checks & CHECK_SET(CHECK_REACH))) {
        error_set(error,
                  "--shorten works on the routes that reach finds, so --only must include reach");
        return REFUSED;
    }
    saver self = {.campaign.on_result = options->save ? save_route : NULL};
    campaign *run = &self.campaign;
    if (!campaign_open(run, "check", &options->common, session, error)) return REFUSED;
    job_list jobs = {0};
    jobs_add(&jobs, session, check_set_applicable(checks, session, &run->skipped));
    for (size_t i = 0; i < jobs.count; i++) jobs.items[i].work = blame_work;
    campaign_run(run, &jobs);
    if (options->save)
        terminal_say(&run->report.screen, "saved %zu route%s in %s", self.saved,
                     self.saved == 1 ? "" : "s", session->project.routes);
    return campaign_close(run);
}

static int run(void *parsed, struct error *error) {
    check_options *options = parsed;
    struct session session;
    int status = common_open_session(&options->common, &session, error)
                     ? check_levels(options, &session, error)
                     : REFUSED;
    session_free(&session);
    return status;
}

static const flag save_flag = {"--save", NULL, "Keep each winning route in the project",
                               flag_read_switch, offsetof(check_options, save)};

static const flag shorten_flag = {"--shorten", "TICKS",
                                  "Spend this much more on making each route faster: 2M",
                                  flag_read_count, offsetof(check_options, common.session.shorten)};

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
