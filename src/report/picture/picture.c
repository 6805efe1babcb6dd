#include "report/picture/picture.h"

#include <inttypes.h>
#include <math.h>

#include "base/hash.h"
#include "checks/displays/display.h"
#include "report/picture/ground.h"
#include "report/picture/track.h"
#include "result/json.h"
#include "run/budget.h"

enum {
    MOST_RUNS = 8,
    MOST_TICKS = 200 * 1000, /* of a run that is shown */
    MOST_HANG_SECONDS = 3,
    /* Exploring takes a share of what the checks spent, between shares of the default budget. */
    SPENT_DIVISOR = 16,
    LATE_DIVISOR = 4, /* of that, to fit in the end of a time limit that the checks have used up */
    FINDING_DIVISOR = 500,
    UNDRAWN_DIVISOR = 2000,
    GLANCE_DIVISOR = 20 * 1000
};

/* What a run's frames may take, in seconds at the target's declared costs, and their limits. Those
 * for motion are worth more where there is a finding; the rest are for new scenery. */
static const double motion_seconds = 0.016, finding_motion_seconds = 0.065, frames_seconds = 0.32;
/* Where ticks are slow, motion may take as long as this many of them. */
static const double motion_ticks = 500;
/* A route that takes longer than this is not played again only to mark the ground of a level that
 * has no finding, and that the game draws. */
static const double ground_seconds = 0.5;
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
    replay_display display;
    position end; /* if known, the run is worth nothing unless it ends there */
    bool trapped, explores, draws, lists_targets;
    bool needs_ground;
    stepper_options stepper;
    frame_plan frames;
} picture;

static bool is_at(const fh_view *view, position end) {
    position at = position_of_view(view);
    return at.room == end.room && replay_round(at.x) == end.x && replay_round(at.y) == end.y;
}

/* Sends the track and the goal, and returns the ticks that the run lasted. `frames` may be NULL. */
static uint64_t follow(struct target *target, const picture *plan, frame_capture *frames) {
    track taken = track_play(target, &plan->route, &plan->display, frames);
    if (!plan->end.known ||
        (taken.ticks == inputs_ticks(&plan->route) && is_at(target_observe(target), plan->end)))
        stream_send(STREAM_TRACK, &taken.samples, 0);
    stream_send(STREAM_GOAL, &taken.goal, 0);
    track_free(&taken);
    return taken.ticks;
}

static void send_twin(struct target *target, const inputs *route) {
    target_reset(target);
    track taken = track_play(target, route, &(replay_display){0}, NULL);
    stream_send(STREAM_TWIN, &taken.samples, 0);
    track_free(&taken);
}

static void send_targets(struct target *target) {
    uint32_t room = target_observe(target)->room;
    target_listing listed = target_list(target);
    stream words = {0};
    for (size_t i = 0; i < listed.count; i++) {
        stream_add_patch(&words, room, listed.items[i].box);
        size_t length_at = words.count;
        LIST_PUSH(&words, 0);
        stream_add_text(&words, listed.items[i].name, SIZE_MAX / 2);
        words.items[length_at] = (uint32_t)(words.count - length_at - 1);
    }
    stream_send(STREAM_TARGETS, &words, 0);
    LIST_FREE(&words);
}

static frame_capture *begin_drawing(struct target *target, const picture *plan) {
    stream_send(STREAM_SHAPES, &(stream){0}, 0); /* says that drawing has begun */
    return frames_begin(target, inputs_ticks(&plan->route), plan->frames);
}

/* The track comes first, so that it is the run that was recorded whatever a reset misses. A pure
 * drawing cannot change it, and is taken along with it. */
static void run_job(struct target *target, const void *context) {
    picture plan = *(const picture *)context;
    bool at_once = plan.draws && target_traits(target)->draw_is_pure;
    if (plan.lists_targets) send_targets(target);
    frame_capture *frames = at_once ? begin_drawing(target, &plan) : NULL;
    inputs_truncate(&plan.route, follow(target, &plan, frames));
    if (at_once) frames_end(frames);
    if (plan.trapped) ground_explore(target, plan.stepper, NULL);
    target_reset(target);
    if (plan.explores) ground_explore(target, plan.stepper, &plan.route);
    if (plan.draws && !at_once) {
        target_reset(target);
        frames = begin_drawing(target, &plan);
        track again = track_play(target, &plan.route, &plan.display, frames);
        track_free(&again);
        frames_end(frames);
    }
    if (plan.display.hz != 0) send_twin(target, &plan.route);
}

/* Drawing that no picture shows is left out, so long as the run then ends where its replay does. */
static bool skips_drawing(const picture *self) {
    const game_traits *traits = &self->session->game.traits;
    return !traits->has_draw && traits->skippable.count;
}

/* Plays the next run in a worker. False if no track came of it. */
static bool play_run(picture *self, stream got[STREAM_KINDS]) {
    worker_report report;
    launch wanted = self->launch;
    if (self->display.hz != 0) { /* a loop may keep its clock in statics */
        wanted.start = START_COLD;
        wanted.conditions.hold_all = self->session->game.traits.can_hold_all;
    }
    if (self->end.known) wanted.start = START_SEARCH;
    if (self->end.known && skips_drawing(self))
        wanted.skipped = &self->session->game.traits.skippable;
    worker_run(&wanted, run_job, self, &report);
    unsigned came = streams_receive(&report.reply, got);
    bool tracked = came >> STREAM_TRACK & 1, failed = report.end != WORKER_DONE;
    bool was_drawing = came >> STREAM_SHAPES & 1 && !(came >> STREAM_FRAMES & 1);
    bool again = false;
    if (self->end.known && !tracked && !was_drawing) {
        self->end.known = false;
        again = true;
    } else if (failed && was_drawing) {
        char *trouble = string_format(
            "%s%.*s", report.end == WORKER_FAULT ? "Foothold's own worker failed: " : "",
            (int)strcspn(report.cause, "\n"), report.cause);
        json_object_set_new(self->object, "trouble", json_of_text(trouble));
        free(trouble);
        /* The game's own fault would only come again, and a hang is slow. */
        self->draws = report.end == WORKER_FAULT && tracked;
        again = !tracked;
    } else if (failed && tracked && (self->explores || self->trapped)) {
        /* Exploring met a crash or a hang, which is for the checks to find. */
        self->explores = self->trapped = false;
        again = true;
    }
    worker_report_free(&report);
    if (!again) return tracked;
    for (size_t i = 0; i < STREAM_KINDS; i++) got[i].count = 0;
    return play_run(self, got);
}

static void take_run(picture *self, const char *name, const char *ending) {
    stream got[STREAM_KINDS] = {0};
    uint64_t affordable = budget_count(ground_seconds, self->session->game.traits.costs.tick);
    if (!self->needs_ground && inputs_ticks(&self->route) > affordable) self->explores = false;
    bool played = play_run(self, got);
    if (played && !json_array_size(self->runs))
        json_object_update_new(
            self->object,
            json_pack("{so so so so so sI}", "targets", stream_to_json(&got[STREAM_TARGETS]),
                      "goal", stream_to_json(&got[STREAM_GOAL]), "ground",
                      stream_to_json(&got[STREAM_GROUND]), "air", stream_to_json(&got[STREAM_AIR]),
                      "deaths", stream_to_json(&got[STREAM_DEATHS]), "explored",
                      (json_int_t)(self->explores ? self->stepper.budget : 0)));
    if (played)
        json_array_append_new(
            self->runs,
            json_pack(
                "{so so so so so ss ss}", "display",
                json_of_text(self->display.hz != 0 ? display_describe(&self->display).words : NULL),
                "twin", stream_to_json(&got[STREAM_TWIN]), "track",
                stream_to_json(&got[STREAM_TRACK]), "trap", stream_to_json(&got[STREAM_TRAP]),
                "frames", stream_to_json(&got[STREAM_FRAMES]), "name", name, "end", ending));
    for (size_t i = 0; i < got[STREAM_SHAPES].count; i++)
        LIST_PUSH(&self->shapes, got[STREAM_SHAPES].items[i]);
    self->explores = self->lists_targets = false;
    for (size_t i = 0; i < STREAM_KINDS; i++) LIST_FREE(&got[i]);
}

/* A run that crashes or hangs is shown up to the tick or the frame before. */
static uint64_t ticks_survived(const replay *run, double tick_hz) {
    uint64_t ticks = replay_ticks(run), fatal = 1;
    if (run->end != REPLAY_CRASH && run->end != REPLAY_HANG) return ticks;
    if (run->display.hz != 0)
        fatal += (uint64_t)ceil(
            (display_period(&run->display) + display_disruption(&run->display)) * tick_hz);
    return ticks > fatal ? ticks - fatal : 0;
}

/* A leak's replay is many minutes long, and has nothing to see. */
static void take_result(picture *self, const struct result *result) {
    if (!result->replay_text || self->names.count == MOST_RUNS) return;
    if (strcmp(result->check, "displays") == 0 && strcmp(result->kind, "leak") == 0) return;
    char *name = picture_run_name(result);
    replay recorded = {0};
    struct error ignored;
    if (string_list_find(&self->names, name) < 0 &&
        result_read_replay(result, &self->session->game.buttons, &recorded, &ignored)) {
        string_list_add(&self->names, name);
        self->launch.settings = &recorded.params;
        self->launch.seed = recorded.seed;
        self->launch.respawns = recorded.respawns;
        self->trapped = strcmp(result->kind, "trapped") == 0;
        self->route.count = 0;
        replay_inputs(&recorded, &self->route);
        self->display = recorded.display;
        uint64_t ticks = ticks_survived(&recorded, self->session->game.traits.tick_hz);
        inputs_truncate(&self->route, ticks < MOST_TICKS ? ticks : MOST_TICKS);
        /* A reset that doctor has not vouched for spares a start, and the replay shows if it was
         * true. */
        bool is_whole = inputs_ticks(&self->route) == replay_ticks(&recorded);
        launch unvouched = self->launch;
        unvouched.start = START_SEARCH;
        bool resets = warm_serves(&unvouched) && !warm_serves(&self->launch);
        if (is_whole && recorded.display.hz == 0 && (resets || skips_drawing(self)))
            self->end = position_at_end(&recorded);
        take_run(self, name, ticks > MOST_TICKS ? "cut" : replay_end_name(recorded.end));
        self->end.known = false;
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
        if (level->saved && strcmp(level->name, self->launch.level) == 0 &&
            (!level->label || level->seed == self->launch.seed))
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
    if (results_find_kind(shown, KIND_TIME)) spent /= LATE_DIVISOR;
    bool needed = !session->game.traits.has_draw && results_have_finding(shown);
    double least = usual / (needed ? UNDRAWN_DIVISOR : GLANCE_DIVISOR);
    double wanted = fmax(least, fmin(spent / SPENT_DIVISOR, usual / FINDING_DIVISOR));
    return (uint64_t)fmin(wanted, (double)session_budget(session) / SPENT_DIVISOR);
}

static uint32_t frames_in(double seconds, const game_traits *traits, uint32_t most) {
    const target_costs *costs = &traits->costs;
    double undoing = traits->draw_is_pure ? 0 : costs->save + costs->restore;
    uint64_t count = budget_count(seconds, costs->draw + undoing);
    return count < LEAST_FRAMES ? LEAST_FRAMES : count > most ? most : (uint32_t)count;
}

char *picture_take(const struct session *session, const results *shown, warm_instance *warm) {
    if (!shown->count || !shown->items[0]->level || results_find_kind(shown, KIND_REFUSED))
        return NULL;
    const game_traits *traits = &session->game.traits;
    level_context level = session_context(session);
    bool finding = results_have_finding(shown);
    double motion = fmax(finding ? finding_motion_seconds : motion_seconds,
                         motion_ticks * traits->costs.tick / 1e9);
    picture self = {
        .session = session,
        .project = session->project,
        .launch = session_launch(session, shown->items[0]->level),
        .object = json_pack("{so sn}", "buttons", json_of_texts(&session->game.buttons), "trouble"),
        .runs = json_array(),
        .explores = true,
        .needs_ground = finding || !traits->has_draw,
        .draws = traits->has_draw,
        .stepper = level_search_options(&level).stepper,
        .frames = {&self.shapes, frames_in(motion, traits, MOST_MOTION_FRAMES),
                   frames_in(frames_seconds, traits, MOST_FRAMES)}};
    if (traits->draws_on_gpu)
        json_object_set_new(self.object, "trouble",
                            json_string("the game draws with WebGL, and Foothold renders none"));
    self.project.hang_seconds = fmin(self.project.hang_seconds, MOST_HANG_SECONDS);
    self.launch.project = &self.project;
    self.launch.warm = warm;
    self.launch.start = START_WARM;
    for (size_t i = 0; i < shown->count; i++)
        self.lists_targets |= json_object_get(shown->items[i]->details, "targets") != NULL;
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
