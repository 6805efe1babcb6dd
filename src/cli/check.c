/* foothold check */
#include <string.h>

#include "cli/command.h"

typedef struct check_options {
    common_options common;
    bool save;
} check_options;

typedef struct checking {
    report report;
    const check_options *options;
    size_t saved;
} checking;

static void save_route(checking *self, const result *finished) {
    const setup *ready = self->report.setup;
    replay route;
    error why;
    if (!replay_parse(finished->level, finished->replay_text, strlen(finished->replay_text), &route,
                      &why) ||
        !replay_bind(&route, finished->level, &ready->game.buttons, &why) ||
        !replay_save_route(&ready->project, &route, &why)) {
        terminal_complain(&self->report.screen, "%s", why.message);
        self->report.write_failed = true;
    } else {
        self->saved++;
    }
    replay_free(&route);
}

static void level_finished(void *context, job *ended) {
    checking *self = context;
    for (size_t i = 0; self->options->save && i < ended->results.count; i++)
        if (result_is(ended->results.items[i], reach_check.name, OUTCOME_PASS))
            save_route(self, ended->results.items[i]);
    if (ended->interrupted) {
        report_keep(&self->report, &ended->results);
        return;
    }
    report_log(&self->report, ended->level->name, &ended->log, &ended->results);
    report_add(&self->report, &ended->results);
}

static int check_levels(const check_options *options, const setup *ready, error *why) {
    check_set checks = options->common.only ? options->common.only : check_set_default(ready);
    if (options->save && !(checks & check_set_of(&reach_check))) {
        error_set(why, "--save keeps the routes that reach finds, so --only must include reach");
        return REFUSED;
    }
    checking self = {.options = options};
    if (!report_open(&self.report, "check", ready, options->common.out, why)) return REFUSED;
    results skipped = {0};
    job_list jobs = {0};
    jobs_add(&jobs, ready, check_set_applicable(checks, ready, &skipped));
    int stopped_by = jobs_run(&jobs, options->common.jobs,
                              &(job_watcher){&self, level_finished, common_show_progress});
    jobs_free(&jobs);
    report_add(&self.report, &skipped);
    if (options->save)
        terminal_say(&self.report.screen, "saved %zu route%s in %s", self.saved,
                     self.saved == 1 ? "" : "s", ready->project.routes);
    return common_finish(report_close(&self.report), stopped_by);
}

static int run(void *parsed, error *why) {
    check_options *options = parsed;
    report_withdraw(options->common.out);
    setup ready;
    int status = common_open_setup(&options->common, &ready, why)
                     ? check_levels(options, &ready, why)
                     : REFUSED;
    setup_free(&ready);
    return status;
}

static const flag save_flag = {"--save", NULL, "Keep each winning route in the project",
                               flag_read_switch, offsetof(check_options, save)};

const command check_command = {
    .name = "check",
    .operands = "[TARGET]",
    .most_operands = 1,
    .summary = "Play every level of a game, and report what is wrong with it.",
    .flags =
        (const flag *const[]){&only_flag, &level_flag, &set_flag, &seed_flag, &jobs_flag,
                              &budget_flag, &fresh_flag, &save_flag, &module_flag, &out_flag, NULL},
    .examples =
        (const char *const[]){"Check the game in this folder, and keep its routes to commit",
                              "foothold check --save", "Would a lower ceiling break a level?",
                              "foothold check examples/puff --only reach --set ROOF=80", NULL},
    .options_size = sizeof(check_options),
    .run = run};
