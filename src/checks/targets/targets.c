/* Can everything be had? A target passes only on a route that takes it and wins from a cold start,
 * or from a reset that doctor has found to be the same. Each that has none is a result of its own.
 */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "checks/doctor/doctor.h"
#include "checks/reach/borrow.h"
#include "checks/targets/collect.h"
#include "result/json.h"

typedef struct inquiry {
    level_context *level;
    ledger book;
    const inputs *route; /* for follow_job */
} inquiry;

static void reply_with(ledger *book) {
    text reply = {0};
    wire_put_ledger(&reply, book);
    worker_reply(&reply);
}

/* A job changes only its worker's copy of the ledger. */
static void follow_job(struct target *target, const void *context) {
    inquiry *self = (inquiry *)context;
    ledger_follow(&self->book, target, self->route, NULL);
    reply_with(&self->book);
}

static void collect_job(struct target *target, const void *context) {
    inquiry *self = (inquiry *)context;
    search_options options = level_search_options(self->level);
    targets_collect(&self->book, target, &options);
    reply_with(&self->book);
}

static bool work(inquiry *self, start_mode start, worker_job *job, ledger *out,
                 struct result *result) {
    text reply = {0};
    if (!level_work(self->level, start, job, self, &reply, result)) return false;
    wire in = wire_open(&reply);
    wire_get_ledger(&in, out);
    LIST_FREE(&reply);
    if (out->misnamed)
        result_judge(result, OUTCOME_UNKNOWN, KIND_REFUSED,
                     "when a target left the list, the name \"%s\" passed to another; name each by "
                     "something that lasts, such as where it starts, and not by its place in the "
                     "list",
                     out->misnamed);
    return !out->misnamed;
}

/* False if `result` has been judged. */
static bool follow(inquiry *self, const inputs *route, struct result *result) {
    self->route = route;
    return work(self, START_WARM, follow_job, &self->book, result);
}

static bool follow_known_routes(inquiry *self, results *out, struct result *result) {
    level_context *level = self->level;
    bool ok = true;
    for (size_t i = 0; ok && level->saved_targets && i < level->saved_targets->count; i++) {
        const replay *saved = &level->saved_targets->items[i];
        inputs route = {0};
        replay_inputs(saved, &route);
        if (replay_is_allowed(saved, level->inputs)) ok = follow(self, &route, result);
        LIST_FREE(&route);
    }
    if (!ok || (self->book.routes.count && !ledger_missing(&self->book))) return ok;
    level_recall_route(level);
    if (level->route.count && !follow(self, &level->route, result)) return false;
    if (self->book.routes.count) return true;

    results kept = {0};
    const struct result *reach = level->finished ? NULL : reach_borrow(level, result, out, &kept);
    if (reach && !level->finished) reach_adopt(level, reach, result);
    results_free(&kept);
    if (!level->finished || !follow(self, &level->route, result)) return false;
    if (!self->book.routes.count)
        result_judge(result, OUTCOME_UNKNOWN, "nondeterministic",
                     "the level's route does not win when the targets are listed on the way; "
                     "`targets` must change nothing");
    return self->book.routes.count;
}

/* The route that takes the most entries that are not `covered`, or NULL if none takes any. Among
 * equals it is the oldest, so that saved routes stay as they are. */
static const ledger_route *richest_route(const ledger *book, const bool *covered) {
    const ledger_route *chosen = NULL;
    size_t most = 0;
    for (size_t i = 0; i < book->routes.count; i++) {
        const ledger_route *route = &book->routes.items[i];
        size_t gain = 0;
        for (size_t at = 0; at < route->takes.count; at++) gain += !covered[route->takes.items[at]];
        if (gain > most) most = gain, chosen = route;
    }
    return chosen;
}

typedef LIST(const ledger_route *) route_choice;

/* Greedy set cover: few routes that together take all that any does, beyond what `known` has. */
static route_choice choose_routes(const ledger *book, const ledger *known) {
    route_choice chosen = {0};
    bool *covered = memory_new(book->entries.count + 1, sizeof *covered);
    for (size_t i = 0; known && i < known->entries.count; i++)
        covered[i] = known->entries.items[i].facts.had;
    for (const ledger_route *route; (route = richest_route(book, covered));) {
        LIST_PUSH(&chosen, route);
        for (size_t at = 0; at < route->takes.count; at++) covered[route->takes.items[at]] = true;
    }
    free(covered);
    return chosen;
}

/* Searches, and confirms the routes afresh. `*found` says why the rest are missing. */
static bool collect(inquiry *self, ledger *found, struct result *result) {
    if (!work(self, START_SEARCH, collect_job, found, result)) return false;
    route_choice chosen = choose_routes(found, &self->book);
    bool ok = true;
    for (size_t i = 0; ok && i < chosen.count; i++)
        ok = follow(self, &chosen.items[i]->moves, result);
    LIST_FREE(&chosen);
    return ok;
}

static bool inputs_match(const inputs *a, const inputs *b) {
    return a->count == b->count &&
           (!a->count || memcmp(a->items, b->items, a->count * sizeof *a->items) == 0);
}

/* A saved route keeps its text, which spares a start. Otherwise it is played to be written down. */
static bool write_down(level_context *level, const inputs *moves, struct result *result) {
    for (size_t i = 0; level->saved_targets && i < level->saved_targets->count; i++) {
        inputs saved = {0};
        replay_inputs(&level->saved_targets->items[i], &saved);
        bool same = inputs_match(&saved, moves);
        LIST_FREE(&saved);
        if (!same) continue;
        text written = {0};
        replay_format(&level->saved_targets->items[i], &written);
        LIST_PUSH(&result->routes, text_take(&written));
        return true;
    }
    replay won = {0};
    bool lived = level_record(level, START_WARM, moves, &won, result);
    if (lived) string_list_add(&result->routes, result->replay_text);
    replay_free(&won);
    return lived;
}

/* Fills in `result->routes`, which leave out the level's own. Returns how many there are with that,
 * or -1 if `result` has been judged. */
static int keep_routes(inquiry *self, struct result *result) {
    route_choice chosen = choose_routes(&self->book, NULL);
    int count = (int)chosen.count;
    for (size_t i = 0; count > 0 && i < chosen.count; i++)
        if (!inputs_match(&chosen.items[i]->moves, &self->level->route) &&
            !write_down(self->level, &chosen.items[i]->moves, result))
            count = -1;
    LIST_FREE(&chosen);
    return count;
}

/* "is 12 px below it, and 3 px to its left". For free(). */
static char *describe_approach(const level_context *level, const ledger_entry *entry) {
    double dx = entry->facts.dx, dy = level->game->traits.y_up ? -entry->facts.dy : entry->facts.dy;
    const char *unit = level->project->unit;
    if (dx == 0 && dy == 0) return string_copy("touches its box without taking it");
    text out = {0};
    text_printf(&out, "is");
    if (dy != 0)
        text_printf(&out, " %.3g %s %s it%s", fabs(dy), unit, dy < 0 ? "below" : "above",
                    dx != 0 ? ", and" : "");
    if (dx != 0) text_printf(&out, " %.3g %s to its %s", fabs(dx), unit, dx < 0 ? "right" : "left");
    return text_take(&out);
}

static void judge_entry(level_context *level, const ledger_entry *entry, struct result *result) {
    verdict reached = entry->facts.verdict;
    bool taken = entry->facts.standing != STANDING_NONE, proved = entry->facts.proved;
    char *where = position_describe(result->at), *approach = describe_approach(level, entry);
    char *subject = string_format("\"%s\" at %s", entry->name, where);
    if (entry->facts.had || reached == VERDICT_FOUND) {
        result_judge(result, OUTCOME_UNKNOWN, "unconfirmed",
                     "%s seemed to be had in the search, but not when its route was played again",
                     subject);
    } else if (reached == VERDICT_BUDGET || reached == VERDICT_MEMORY) {
        bool ticks = reached == VERDICT_BUDGET;
        result_judge(result, OUTCOME_UNKNOWN, ticks ? "budget" : "memory",
                     "%s is not settled (raise %s); so far %s%s", subject,
                     ticks ? "--budget" : "memory_mb",
                     taken ? "it can be taken, with no win afterwards" : "the nearest approach ",
                     taken ? "" : approach);
    } else if (!(proved ? doctor_vouches_for_proof : doctor_vouches)(level, result)) {
        result_note(result, "no winning route was found that takes %s", subject);
    } else if (taken && entry->facts.put_back) {
        result_judge(result, OUTCOME_FAIL, "stranded",
                     "%s can be taken, but a death puts it back, and %s", subject,
                     proved ? "no win keeps it" : "no win that keeps it was found");
    } else if (taken) {
        result_judge(result, OUTCOME_FAIL, "stranded", "%s can be taken, but %s afterwards",
                     subject,
                     proved ? "the level cannot be finished" : "no way to finish was found");
    } else {
        result_judge(result, OUTCOME_FAIL, proved ? "impossible" : "blocked",
                     "%s %s: the nearest approach %s", subject,
                     proved ? "cannot be taken" : "is out of reach", approach);
    }
    if (result->outcome == OUTCOME_FAIL) result_detail(result, "proved", json_boolean(proved));
    if (!taken && isfinite(entry->facts.gap))
        result_detail(result, "nearest",
                      json_pack("{so so}", "dx", json_of_figure(entry->facts.dx), "dy",
                                json_of_figure(entry->facts.dy)));
    if (entry->facts.vanishes)
        result_note(result, "it can leave the list while the player is far away, which does not "
                            "count; if that is how it is taken, list it with `taken`");
    free(subject);
    free(approach);
    free(where);
}

static void report_entry(level_context *level, const ledger_entry *entry, struct result *result) {
    result_detail(result, "target", json_of_text(entry->name));
    replay shown = {0};
    bool lived = level_record(level, START_WARM, &entry->way, &shown, result);
    uint32_t room = position_at_end(&shown).room;
    replay_free(&shown);
    if (!lived) return;
    fh_box box = entry->way.count ? entry->facts.box : entry->box;
    result->at = (position){true, box.x, box.y, room};
    result_detail(result, "box",
                  json_pack("{so so so so}", "x", json_of_figure(box.x), "y", json_of_figure(box.y),
                            "w", json_of_figure(box.w), "h", json_of_figure(box.h)));
    result_approximate(result, "inputs: %s", level->inputs->description);
    string_list_append(&result->approximated, &entry->approximated);
    judge_entry(level, entry, result);
}

static void pass(size_t count, int routes, bool searched, struct result *result) {
    char *subject =
        count == 1 ? string_copy("the target") : string_format("all %zu targets", count);
    result_judge(result, OUTCOME_PASS, "collected", "%s can be had, by %d %sroute%s", subject,
                 routes, !searched && result->routes.count ? "saved " : "", routes == 1 ? "" : "s");
    result_detail(result, "targets", json_integer((json_int_t)count));
    free(subject);
    if (!result->routes.count) return;
    free(result->replay_text);
    result->replay_text = string_copy(result->routes.items[0]);
}

static void report(inquiry *self, const ledger *found, results *out, struct result *first) {
    level_context *level = self->level;
    const ledger *book = &self->book;
    int routes = keep_routes(self, first);
    if (routes < 0) return;
    if (!book->entries.count) {
        result_judge(first, OUTCOME_SKIPPED, "none", "the level lists no targets");
    } else if (!ledger_missing(book)) {
        pass(book->entries.count, routes, found->entries.count, first);
        if (found->entries.count && level->saved_targets && level->saved_targets->count)
            result_note(first, "the saved routes no longer take them all; --save keeps these");
    }
    struct result *result = first;
    size_t had = book->entries.count - ledger_missing(book);
    for (size_t i = 0; i < book->entries.count && !level->stopped_in; i++) {
        const ledger_entry *entry = &book->entries.items[i];
        if (entry->facts.had) continue;
        const uint32_t *number = table_find(&found->numbers, hash_string(entry->name));
        if (!result) result = results_add(out, targets_check.name, level->name);
        result_detail(result, "targets", json_integer((json_int_t)book->entries.count));
        result_detail(result, "targets_had", json_integer((json_int_t)had));
        report_entry(level, number ? &found->entries.items[*number] : entry, result);
        result = NULL;
    }
}

static void run(level_context *level, results *out) {
    struct result *result = results_add(out, targets_check.name, level->name);
    if (!level->finished && level->checks & CHECK_SET(CHECK_REACH)) {
        result_judge(result, OUTCOME_SKIPPED, "unfinished",
                     "no way to finish the level is known; see reach");
        return;
    }
    inquiry self = {.level = level};
    ledger found = {0};
    if (follow_known_routes(&self, out, result) &&
        (!ledger_missing(&self.book) || collect(&self, &found, result)))
        report(&self, &found, out, result);
    ledger_free(&found);
    ledger_free(&self.book);
}

static bool by_default(const level_context *game) {
    return game->game->traits.has_targets;
}

static const char *obstacle(const level_context *game) {
    return by_default(game) ? NULL : "the game has no `targets` entry";
}

const check targets_check = {
    .name = "targets", .run = run, .by_default = by_default, .obstacle = obstacle};
