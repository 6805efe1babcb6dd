#include "report/picture/picture.h"

#include <inttypes.h>
#include <math.h>

#include "base/hash.h"
#include "report/picture/frames.h"
#include "report/picture/ground.h"
#include "result/json.h"
#include "run/budget.h"

enum {
    MOST_RUNS = 8,
    MOST_SAMPLES = 2400,     /* of a run; a longer one is sampled less often than every tick */
    MOST_TICKS = 200 * 1000, /* of a run that is shown */
    MOST_HANG_SECONDS = 3,
    /* Exploring takes a share of what the checks spent, between shares of the default budget. */
    SPENT_DIVISOR = 16,
    FINDING_DIVISOR = 500,
    UNDRAWN_DIVISOR = 2000,
    GLANCE_DIVISOR = 20 * 1000
};

/* What a run's frames may take, in seconds at the target's declared costs, and their limits. Those
 * for motion are worth more where there is a finding; the rest are for new scenery. */
static const double motion_seconds = 0.016, finding_motion_seconds = 0.065, frames_seconds = 0.32;
enum { LEAST_FRAMES = 3, MOST_MOTION_FRAMES = 150, MOST_FRAMES = 400 };

/* A picture while it is taken. A worker gets a copy for each run. */
typedef struct picture {
    const struct session *session;
    struct project project; /* the session's, with less patience */
    launch launch;
    json_t *object, *runs;
    stream shapes;
    string_list names; /* of the runs that have been tried */

    /* The next run, and what to take along it. */
    inputs route;
    bool trapped, explores, draws;
    stepper_options stepper;
    frame_plan frames;
} picture;

static void add_sample(stream *track, uint64_t tick, uint32_t held, const fh_view *view) {
    LIST_PUSH(track, (uint32_t)tick);
    LIST_PUSH(track, held);
    stream_add_patch(track, view->room, view->player);
}

/* Sends the track and the goal, and returns the ticks that the run lasted. */
static uint64_t follow(struct target *target, const inputs *route) {
    uint64_t tick = 0, total = inputs_ticks(route), every = total / MOST_SAMPLES + 1;
    stream track = {0}, goal = {0};
    const fh_view *view = target_observe(target);
    add_sample(&track, 0, 0, view);
    fh_view aimed = *view;
    for (input_cursor at = inputs_begin(route); view->status == FH_PLAYING && inputs_next(&at);) {
        view = target_step(target, at.held);
        if (++tick % every == 0 || tick == total || view->status != FH_PLAYING)
            add_sample(&track, tick, at.held, view);
        if (view->goal.w > 0) aimed = *view;
    }
    if (aimed.goal.w > 0) stream_add_patch(&goal, aimed.room, aimed.goal);
    stream_send(STREAM_TRACK, &track, 0);
    stream_send(STREAM_GOAL, &goal, 0);
    LIST_FREE(&track);
    LIST_FREE(&goal);
    return tick;
}

/* The track comes first, so that it is the run that was recorded whatever a reset misses. */
static void run_job(struct target *target, const void *context) {
    picture plan = *(const picture *)context;
    inputs_truncate(&plan.route, follow(target, &plan.route));
    if (plan.trapped) ground_explore(target, plan.stepper, NULL);
    target_reset(target);
    if (plan.explores) ground_explore(target, plan.stepper, &plan.route);
    target_reset(target);
    stream_send(STREAM_SHAPES, &(stream){0}, 0); /* says that drawing has begun */
    if (plan.draws) frames_capture(target, &plan.route, plan.frames);
}

/* Plays the next run in a worker. False if no track came of it. */
static bool play_run(picture *self, stream got[STREAM_KINDS]) {
    worker_report report;
    worker_run(&self->launch, run_job, self, &report);
    unsigned came = streams_receive(&report.reply, got);
    bool began_drawing = came >> STREAM_SHAPES & 1;
    if (report.end != WORKER_DONE && began_drawing && self->draws) {
        char *trouble = string_format(
            "%s%.*s", report.end == WORKER_FAULT ? "Foothold's own worker failed: " : "",
            (int)strcspn(report.cause, "\n"), report.cause);
        json_object_set_new(self->object, "trouble", json_of_text(trouble));
        free(trouble);
        /* The game's own fault would only come again, and a hang is slow. */
        self->draws = report.end == WORKER_FAULT;
    }
    worker_report_free(&report);
    if (began_drawing || !came || !(self->explores || self->trapped))
        return came >> STREAM_TRACK & 1;
    /* Exploring met a crash or a hang, which is for the checks to find. */
    for (size_t i = 0; i < STREAM_KINDS; i++) got[i].count = 0;
    self->explores = self->trapped = false;
    return play_run(self, got);
}

static void take_run(picture *self, const char *name, const char *ending) {
    stream got[STREAM_KINDS] = {0};
    bool played = play_run(self, got);
    if (played && !json_array_size(self->runs))
        json_object_update_new(
            self->object,
            json_pack("{so so so so sI}", "goal", stream_to_json(&got[STREAM_GOAL]), "ground",
                      stream_to_json(&got[STREAM_GROUND]), "air", stream_to_json(&got[STREAM_AIR]),
                      "deaths", stream_to_json(&got[STREAM_DEATHS]), "explored",
                      (json_int_t)(self->explores ? self->stepper.budget : 0)));
    if (played)
        json_array_append_new(self->runs, json_pack("{so so so ss ss}", "track",
                                                    stream_to_json(&got[STREAM_TRACK]), "trap",
                                                    stream_to_json(&got[STREAM_TRAP]), "frames",
                                                    stream_to_json(&got[STREAM_FRAMES]), "name",
                                                    name, "end", ending));
    for (size_t i = 0; i < got[STREAM_SHAPES].count; i++)
        LIST_PUSH(&self->shapes, got[STREAM_SHAPES].items[i]);
    self->explores = false;
    for (size_t i = 0; i < STREAM_KINDS; i++) LIST_FREE(&got[i]);
}

/* A run on a simulated display goes through `frame`, and its inputs alone would not show it. One
 * that crashes or hangs is shown up to the tick before. */
static void take_result(picture *self, const struct result *result) {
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
        self->trapped = strcmp(result->kind, "trapped") == 0;
        self->route.count = 0;
        replay_inputs(&recorded, &self->route);
        uint64_t ticks = inputs_ticks(&self->route);
        if ((recorded.end == REPLAY_CRASH || recorded.end == REPLAY_HANG) && ticks) ticks--;
        inputs_truncate(&self->route, ticks < MOST_TICKS ? ticks : MOST_TICKS);
        take_run(self, name, ticks > MOST_TICKS ? "cut" : replay_end_name(recorded.end));
        self->launch.settings = &self->session->settings;
    }
    replay_free(&recorded);
    free(name);
}

/* For when no result has a run to show: the saved route, or else the level at rest. */
static void take_any_run(picture *self) {
    const struct session *session = self->session;
    for (size_t i = 0; i < session->levels.count; i++) {
        const level_entry *level = &session->levels.items[i];
        if (level->saved && strcmp(level->name, self->launch.level) == 0)
            replay_inputs(level->saved, &self->route);
    }
    inputs_truncate(&self->route, MOST_TICKS);
    take_run(self, "", "playing");
}

/* The ground matters most near a finding, above all in a game that draws nothing. There, exploring
 * takes a small share of what the checks did. */
static uint64_t ticks_to_explore(const struct session *session, const results *shown) {
    if (results_find_kind(shown, "crash") || results_find_kind(shown, "hang")) return 0;
    double usual = (double)budget_default(&session->game.traits.costs), spent = 0;
    for (size_t i = 0; i < shown->count; i++)
        if (shown->items[i]->at.known) spent += (double)shown->items[i]->ticks;
    bool needed = !session->game.traits.has_draw && results_have_finding(shown);
    double least = usual / (needed ? UNDRAWN_DIVISOR : GLANCE_DIVISOR);
    double wanted = fmax(least, fmin(spent / SPENT_DIVISOR, usual / FINDING_DIVISOR));
    return (uint64_t)fmin(wanted, (double)session_budget(session) / SPENT_DIVISOR);
}

static uint32_t frames_in(double seconds, const target_costs *costs, uint32_t most) {
    uint64_t count = budget_count(seconds, costs->save + costs->draw + costs->restore);
    return count < LEAST_FRAMES ? LEAST_FRAMES : count > most ? most : (uint32_t)count;
}

char *picture_take(const struct session *session, const results *shown, warm_instance *warm) {
    if (!shown->count || !shown->items[0]->level || results_find_kind(shown, KIND_REFUSED))
        return NULL;
    const game_traits *traits = &session->game.traits;
    level_context level = session_context(session);
    double motion = results_have_finding(shown) ? finding_motion_seconds : motion_seconds;
    picture self = {
        .session = session,
        .project = session->project,
        .launch = session_launch(session, shown->items[0]->level),
        .object = json_pack("{so sn}", "buttons", json_of_texts(&session->game.buttons), "trouble"),
        .runs = json_array(),
        .explores = true,
        .draws = traits->has_draw,
        .stepper = level_search_options(&level).stepper,
        .frames = {&self.shapes, frames_in(motion, &traits->costs, MOST_MOTION_FRAMES),
                   frames_in(frames_seconds, &traits->costs, MOST_FRAMES)}};
    self.project.hang_seconds = fmin(self.project.hang_seconds, MOST_HANG_SECONDS);
    self.launch.project = &self.project;
    self.launch.warm = warm;
    self.launch.start = START_WARM;
    self.stepper.budget = ticks_to_explore(session, shown);

    /* The ground is explored from the first run, and reach's goes farthest. */
    for (size_t i = 0; i < shown->count; i++)
        if (strcmp(shown->items[i]->check, "reach") == 0) take_result(&self, shown->items[i]);
    for (size_t i = 0; i < shown->count; i++)
        if (result_is_finding(shown->items[i])) take_result(&self, shown->items[i]);
    for (size_t i = 0; i < shown->count; i++) take_result(&self, shown->items[i]);
    if (!self.names.count) take_any_run(&self);

    json_object_update_new(self.object,
                           json_pack("{sb so so}", "partial", self.shapes.count > FRAMES_MOST_WORDS,
                                     "shapes", stream_to_json(&self.shapes), "runs", self.runs));
    char *written = json_array_size(self.runs) ? json_to_text(self.object, false) : NULL;
    json_decref(self.object);
    LIST_FREE(&self.route);
    LIST_FREE(&self.shapes);
    string_list_free(&self.names);
    return written;
}

char *picture_run_name(const struct result *result) {
    return string_format("%016" PRIx64,
                         hash_bytes(result->replay_text, strlen(result->replay_text)));
}
