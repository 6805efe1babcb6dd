#include "report/picture/picture.h"

#include <inttypes.h>
#include <math.h>

#include "base/hash.h"
#include "report/picture/film.h"
#include "report/picture/ground.h"
#include "result/json.h"
#include "run/budget.h"

enum {
    MOST_RUNS = 8,
    MOST_SAMPLES = 2400,     /* of a run; a longer one is sampled less often than every tick */
    MOST_TICKS = 200 * 1000, /* of a run that is shown */
    MOST_HANG_SECONDS = 3,
    SPENT_DIVISOR = 16,
    /* Shares of the ticks that a search gets by default. */
    FINDING_DIVISOR = 500,
    UNDRAWN_DIVISOR = 2000,
    GLANCE_DIVISOR = 20 * 1000
};

/* One run, and what to take along it. */
typedef struct outing {
    inputs route;
    bool trapped;
    bool surveys, draws;
    stepper_options stepper;
    film_plan film;
} outing;

typedef struct sitting {
    const struct session *session;
    struct project project; /* the session's, with less patience */
    launch launch;
    outing next;
    reel shapes;
    string_list names; /* of the runs that have been tried */
    text members, runs;
    char *trouble; /* why the game's drawing is missing */
} sitting;

static void add_sample(reel *track, uint64_t tick, uint32_t held, const fh_view *view) {
    LIST_PUSH(track, (uint32_t)tick);
    LIST_PUSH(track, held);
    reel_add_patch(track, view->room, view->player);
}

/* Sends the track and the goal, and returns the ticks that the run lasted. */
static uint64_t follow(struct target *target, const inputs *route) {
    uint64_t tick = 0, total = inputs_ticks(route), every = total / MOST_SAMPLES + 1;
    reel track = {0}, goal = {0};
    const fh_view *view = target_observe(target);
    add_sample(&track, 0, 0, view);
    fh_view aimed = *view;
    for (size_t i = 0; i < route->count; i++) {
        for (uint32_t held = 0; held < route->items[i].ticks && view->status == FH_PLAYING;
             held++) {
            view = target_step(target, route->items[i].held);
            if (++tick % every == 0 || tick == total || view->status != FH_PLAYING)
                add_sample(&track, tick, route->items[i].held, view);
            if (view->goal.w > 0) aimed = *view;
        }
    }
    if (aimed.goal.w > 0) reel_add_patch(&goal, aimed.room, aimed.goal);
    reel_send(REEL_TRACK, &track, 0);
    reel_send(REEL_GOAL, &goal, 0);
    LIST_FREE(&track);
    LIST_FREE(&goal);
    return tick;
}

/* The track comes first, while the process is fresh, so that it is the run that was recorded. */
static void outing_job(struct target *target, const void *context) {
    outing plan = *(const outing *)context;
    snapshot *start = target_save(target);
    inputs_truncate(&plan.route, follow(target, &plan.route));
    if (plan.trapped) ground_explorer_trap(target, plan.stepper);
    target_restore(target, start);
    if (plan.surveys) ground_explorer(target, plan.stepper, &plan.route);
    target_restore(target, start);
    reel_send(REEL_SHAPES, &(reel){0}, 0); /* says that whatever goes wrong next is in drawing */
    if (plan.draws) film_shoot(target, &plan.route, plan.film);
    target_release(target, start);
}

static void reels_free(reel all[REELS]) {
    for (size_t i = 0; i < REELS; i++) LIST_FREE(&all[i]);
}

/* Returns which reels came. */
static unsigned go_out(sitting *self, reel got[REELS]) {
    worker_report report;
    worker_run(&self->launch, outing_job, &self->next, &report);
    unsigned came = reels_receive(&report.reply, got);
    bool began_drawing = came >> REEL_SHAPES & 1;
    if (report.end != WORKER_DONE && began_drawing && !self->trouble) {
        self->trouble = string_format("%.*s", (int)strcspn(report.cause, "\n"), report.cause);
        self->next.draws = false;
    }
    worker_report_free(&report);
    if (began_drawing || !came || !(self->next.surveys || self->next.trapped)) return came;
    reels_free(got); /* exploring met a crash or a hang, which is for the checks to find */
    self->next.surveys = self->next.trapped = false;
    return go_out(self, got);
}

static void take_run(sitting *self, const char *name, const char *ending) {
    reel got[REELS] = {0};
    if (go_out(self, got) >> REEL_TRACK & 1) {
        if (!self->runs.count) {
            reel_write_member(&got[REEL_GOAL], "goal", &self->members);
            reel_write_member(&got[REEL_GROUND], "ground", &self->members);
            if (!got[REEL_FRAMES].count || self->session->game.traits.draw_is_pure) {
                reel_write_member(&got[REEL_AIR], "air", &self->members);
                reel_write_member(&got[REEL_DEATHS], "deaths", &self->members);
            }
            text_printf(&self->members, "\"explored\":%" PRIu64 ",",
                        self->next.surveys ? self->next.stepper.budget : 0);
        }
        for (size_t i = 0; i < got[REEL_SHAPES].count; i++)
            LIST_PUSH(&self->shapes, got[REEL_SHAPES].items[i]);
        text_printf(&self->runs, "%s{", self->runs.count ? "," : "");
        reel_write_member(&got[REEL_TRACK], "track", &self->runs);
        reel_write_member(&got[REEL_TRAP], "trap", &self->runs);
        reel_write_member(&got[REEL_FRAMES], "frames", &self->runs);
        text_printf(&self->runs, "\"name\":\"%s\",\"end\":\"%s\"}", name, ending);
    }
    self->next.surveys = false;
    reels_free(got);
}

static bool is_fatal(const replay *recorded) {
    return recorded->end == REPLAY_CRASH || recorded->end == REPLAY_HANG;
}

/* A run that crashes or hangs is shown up to the tick before. */
static void take_replay(sitting *self, const replay *recorded, const char *name) {
    self->next.route.count = 0;
    replay_inputs(recorded, &self->next.route);
    uint64_t ticks = inputs_ticks(&self->next.route);
    if (is_fatal(recorded) && ticks) ticks--;
    inputs_truncate(&self->next.route, ticks < MOST_TICKS ? ticks : MOST_TICKS);
    take_run(self, name, ticks > MOST_TICKS ? "cut" : replay_end_name(recorded->end));
}

/* A run on a simulated display goes through `frame`, and its inputs alone would not show it. */
static void take_result(sitting *self, const struct result *result) {
    if (!result->replay_text || self->names.count == MOST_RUNS) return;
    char *name = picture_run_name(result);
    replay recorded = {0};
    struct error ignored;
    if (string_list_find(&self->names, name) < 0 &&
        result_read_replay(result, &self->session->game.buttons, &recorded, &ignored) &&
        recorded.display.hz == 0) {
        string_list_add(&self->names, name);
        self->launch.settings = &recorded.params;
        self->launch.seed = recorded.seed;
        self->next.trapped = strcmp(result->kind, "trapped") == 0;
        take_replay(self, &recorded, name);
        self->launch.settings = &self->session->settings;
    }
    replay_free(&recorded);
    free(name);
}

/* For when no result has a run to show: the saved route, or else the level at rest. */
static void take_any_run(sitting *self) {
    const struct session *session = self->session;
    for (size_t i = 0; i < session->levels.count; i++) {
        const level_entry *level = &session->levels.items[i];
        if (level->saved && strcmp(level->name, self->launch.level) == 0)
            replay_inputs(level->saved, &self->next.route);
    }
    inputs_truncate(&self->next.route, MOST_TICKS);
    take_run(self, "", "playing");
}

static bool has_kind(const results *list, const char *kind) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i]->kind, kind) == 0) return true;
    return false;
}

/* The ground matters most near a finding, above all where it is all that there is to see. There,
 * exploring takes a small share of what the checks did. */
static uint64_t ticks_to_explore(const struct session *session, const results *shown) {
    if (has_kind(shown, "crash") || has_kind(shown, "hang")) return 0;
    double usual = (double)budget_default(&session->game.traits.costs), spent = 0;
    for (size_t i = 0; i < shown->count; i++)
        if (shown->items[i]->at.known) spent += (double)shown->items[i]->ticks;
    bool needed = !session->game.traits.has_draw && results_have_finding(shown);
    double least = usual / (needed ? UNDRAWN_DIVISOR : GLANCE_DIVISOR);
    double wanted = fmax(least, fmin(spent / SPENT_DIVISOR, usual / FINDING_DIVISOR));
    return (uint64_t)fmin(wanted, (double)session_budget(session) / SPENT_DIVISOR);
}

static outing plan_outings(const sitting *self, const results *shown) {
    const game_traits *traits = &self->session->game.traits;
    level_context level = session_context(self->session);
    outing plan = {.surveys = true,
                   .draws = traits->has_draw,
                   .stepper = level_search_options(&level).stepper,
                   .film = {&self->shapes, 150, 400}};
    plan.stepper.budget = ticks_to_explore(self->session, shown);
    if (traits->costs.draw > 1e6) { /* each frame costs a fork */
        plan.film.frames = results_have_finding(shown) ? 12 : 3;
        plan.film.most_frames = 60;
    }
    return plan;
}

static void add_json_member(text *out, const char *name, json_t *value) {
    char *written = json_to_text(value, false);
    text_printf(out, "\"%s\":%s,", name, written);
    free(written);
    json_decref(value);
}

static char *develop(sitting *self) {
    if (!self->runs.count) return NULL;
    text *out = &self->members;
    add_json_member(out, "buttons", json_of_texts(&self->session->game.buttons));
    add_json_member(out, "trouble", json_of_text(self->trouble));
    add_json_member(out, "partial", json_boolean(self->shapes.count > FILM_MOST_WORDS));
    reel_write_member(&self->shapes, "shapes", out);
    text_printf(out, "\"runs\":[");
    text_add(out, self->runs.items, self->runs.count);
    text_printf(out, "]}");
    return text_take(out);
}

char *picture_take(const struct session *session, const results *shown, warm_instance *warm) {
    if (!shown->count || !shown->items[0]->level || has_kind(shown, KIND_REFUSED)) return NULL;
    sitting self = {.session = session,
                    .project = session->project,
                    .launch = session_launch(session, shown->items[0]->level)};
    self.project.hang_seconds = fmin(self.project.hang_seconds, MOST_HANG_SECONDS);
    self.launch.project = &self.project;
    self.launch.warm = warm;
    self.launch.start = START_WARM;
    self.next = plan_outings(&self, shown);
    text_printf(&self.members, "{");
    /* The ground is explored from the first run, and reach's goes farthest. */
    for (size_t i = 0; i < shown->count; i++)
        if (strcmp(shown->items[i]->check, "reach") == 0) take_result(&self, shown->items[i]);
    for (size_t i = 0; i < shown->count; i++)
        if (result_is_finding(shown->items[i])) take_result(&self, shown->items[i]);
    for (size_t i = 0; i < shown->count; i++) take_result(&self, shown->items[i]);
    if (!self.names.count) take_any_run(&self);
    char *picture = develop(&self);
    LIST_FREE(&self.next.route);
    LIST_FREE(&self.shapes);
    LIST_FREE(&self.members);
    LIST_FREE(&self.runs);
    string_list_free(&self.names);
    free(self.trouble);
    return picture;
}

char *picture_run_name(const struct result *result) {
    return string_format("%016" PRIx64,
                         hash_bytes(result->replay_text, strlen(result->replay_text)));
}
