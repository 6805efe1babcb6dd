#include "report/causes.h"

#include <string.h>

#include "base/hash.h"
#include "base/number.h"
#include "base/table.h"
#include "report/words.h"
#include "result/json.h"
#include "study/variant.h"

/* In the order in which they are listed. */
typedef enum cause_kind {
    CAUSE_PARAMS,
    CAUSE_SEED,
    CAUSE_LEVEL,
    CAUSE_CODE,
    CAUSE_FINDING,
    CAUSE_UNKNOWN,
    CAUSE_KINDS
} cause_kind;

static const char *const kind_names[CAUSE_KINDS] = {"params", "seed",    "level",
                                                    "code",   "finding", "unknown"};

static const char cannot_finish[] = "cannot be finished";

/* For findings that no change is blamed for. The first row that fits counts; NULL fits any. */
static const struct {
    outcome outcome;
    const char *check, *kind, *label;
} labels[] = {{OUTCOME_FAIL, NULL, "crash", "the game crashes"},
              {OUTCOME_FAIL, NULL, "hang", "the game hangs"},
              {OUTCOME_FAIL, "reach", "regressed", "the saved route no longer wins"},
              {OUTCOME_FAIL, "reach", NULL, cannot_finish},
              {OUTCOME_FAIL, "softlock", NULL, "the player can get stuck"},
              {OUTCOME_FAIL, "targets", NULL, "a target cannot be had"},
              {OUTCOME_FAIL, "rules", NULL, "a rule is broken"},
              {OUTCOME_FAIL, "displays", NULL, "the game goes wrong on some displays"},
              {OUTCOME_FAIL, "bot", "too-hard", "a bot wins too seldom"},
              {OUTCOME_FAIL, "bot", "too-easy", "a bot wins too often"},
              {OUTCOME_FAIL, "mutate", NULL, "must be caught, but survived"},
              {OUTCOME_UNKNOWN, NULL, "budget", LABEL_BUDGET},
              {OUTCOME_UNKNOWN, NULL, KIND_TIME, LABEL_TIME},
              {OUTCOME_UNKNOWN, NULL, KIND_INTERRUPTED, "the run was stopped"},
              {OUTCOME_UNKNOWN, "targets", KIND_REFUSED, "the game's targets could not be read"},
              {OUTCOME_UNKNOWN, NULL, KIND_REFUSED, "the game would not start"},
              {OUTCOME_UNKNOWN, NULL, "memory", "memory ran out"},
              {OUTCOME_UNKNOWN, NULL, "nondeterministic", "the same inputs gave different runs"},
              {OUTCOME_UNKNOWN, NULL, "unconfirmed", "what was found could not be confirmed"},
              {OUTCOME_UNKNOWN, NULL, "no-route", "no winning route is known"},
              {OUTCOME_UNKNOWN, NULL, "doubtful-win", "it is won in a way that may be a mistake"},
              {OUTCOME_UNKNOWN, NULL, "no-plan", "the bot found no way to play it"},
              {OUTCOME_UNKNOWN, NULL, "no-respawn", "the player did not come back after a death"},
              {OUTCOME_UNKNOWN, NULL, "unstartable", "the game would not start"},
              {OUTCOME_UNKNOWN, NULL, "unsettled", "a check came to no verdict"},
              {OUTCOME_UNKNOWN, NULL, "error", "a process of Foothold's failed"}};

typedef struct cause {
    cause_kind kind;
    char *label;
    results findings; /* borrowed */
} cause;

static cause_kind kind_of(const struct result *finding) {
    if (finding->outcome != OUTCOME_FAIL) return CAUSE_UNKNOWN;
    const json_t *blame = json_object_get(finding->details, "blame");
    if (!blame || json_object_get(blame, "unsettled")) return CAUSE_FINDING;
    if (json_array_size(json_object_get(blame, "params"))) return CAUSE_PARAMS;
    if (json_object_get(blame, "seed")) return CAUSE_SEED;
    return json_is_true(json_object_get(blame, "level_changed")) ? CAUSE_LEVEL : CAUSE_CODE;
}

static number_text value_of(const json_t *value) {
    return json_is_number(value) ? number_exact(json_number_value(value))
                                 : (number_text){"not finite"};
}

static char *label_params(const json_t *game, const json_t *blame) {
    const json_t *names = json_object_get(blame, "params");
    string_list each = {0};
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!name) continue;
        const json_t *now = json_object_get(json_object_get(game, "params"), name),
                     *was = json_object_get(json_object_get(blame, "saved"), name);
        LIST_PUSH(&each, string_format("%s (%s, %s%s)", name, value_of(now).digits,
                                       was ? "was " : "new", was ? value_of(was).digits : ""));
    }
    return names_join(&each);
}

static char *label_seed(const json_t *blame) {
    const json_t *was = json_object_get(blame, "saved_seed");
    char *digits = was ? json_to_words(was) : NULL;
    char *label =
        was ? string_format("another seed (was %s)", digits) : string_copy("another seed");
    free(digits);
    return label;
}

static char *label_finding(const struct result *finding) {
    for (size_t i = 0; i < COUNT_OF(labels); i++)
        if (labels[i].outcome == finding->outcome &&
            (!labels[i].check || strcmp(labels[i].check, finding->check) == 0) &&
            (!labels[i].kind || strcmp(labels[i].kind, finding->kind) == 0))
            return string_copy(labels[i].label);
    return finding->outcome == OUTCOME_FAIL
               ? string_format("%s fails (%s)", finding->check, finding->kind)
               : string_copy(finding->kind);
}

static char *label_of(const json_t *game, const struct result *finding, cause_kind kind) {
    const json_t *blame = json_object_get(finding->details, "blame");
    if (kind == CAUSE_PARAMS) return label_params(game, blame);
    if (kind == CAUSE_SEED) return label_seed(blame);
    if (kind == CAUSE_LEVEL) return string_copy("an edit to the level's file, or to the code,");
    if (kind != CAUSE_CODE) return label_finding(finding);
    return string_copy(json_object_get(blame, "level_changed")
                           ? "a change to the code, or to data outside the level's file,"
                           : "a change to the code or the level");
}

/* Appends `name` unless `seen` has had it. */
static void add_once(string_list *names, table *seen, const char *name) {
    if (name && table_add(seen, hash_string(name))) string_list_add(names, name);
}

/* "level cave", "6 levels", "level cave on 3 seeds" or "2 mutants". For free(). */
static char *describe_extent(const results *findings, const string_list *levels) {
    const struct result *first = findings->items[0];
    bool mutants = strcmp(first->check, "mutate") == 0;
    const char *name = json_text_at(first->details, "mutant");
    if (name && findings->count == 1) return string_format("the mutant %s", name);
    if (mutants || strcmp(first->check, "margins") == 0)
        return string_format("%zu %s%s", findings->count, mutants ? "mutant" : "margin",
                             findings->count == 1 ? "" : "s");
    text out = {0};
    if (levels->count > 1) text_printf(&out, "%zu levels", levels->count);
    if (levels->count == 1)
        text_printf(&out, "%s%s", strcasestr(levels->items[0], "level") ? "" : "level ",
                    levels->items[0]);
    if (!levels->count) text_printf(&out, "the game");
    table seeds = {0};
    size_t count = 0;
    for (size_t i = 0; i < findings->count; i++) {
        uint64_t seed;
        count += result_seed(findings->items[i], &seed) && table_add(&seeds, hash_add(0, seed));
    }
    if (count) text_printf(&out, " on %zu seed%s", count, count == 1 ? "" : "s");
    table_free(&seeds);
    return text_take(&out);
}

static char *describe(const cause *one, const char *extent) {
    if (one->kind < CAUSE_FINDING) return string_format("%s broke %s", one->label, extent);
    if (one->kind == CAUSE_UNKNOWN) return string_format("%s not settled: %s", extent, one->label);
    if (strcmp(one->findings.items[0]->check, "mutate") == 0 ||
        strcmp(one->label, cannot_finish) == 0)
        return string_format("%s %s", extent, one->label);
    return string_format("%s in %s", one->label, extent);
}

static json_t *json_of_cause(const cause *one) {
    string_list levels = {0}, checks = {0};
    table levels_seen = {0}, checks_seen = {0};
    for (size_t i = 0; i < one->findings.count; i++) {
        add_once(&levels, &levels_seen, one->findings.items[i]->level);
        add_once(&checks, &checks_seen, one->findings.items[i]->check);
    }
    char *extent = describe_extent(&one->findings, &levels), *message = describe(one, extent);
    /* A label that ends in an aside has a comma for the sentence's sake. */
    size_t length = strlen(one->label);
    char *label = string_format("%.*s", (int)(length - (length && one->label[length - 1] == ',')),
                                one->label);
    json_t *object = json_pack("{ss ss so so so so}", "kind", kind_names[one->kind], "outcome",
                               outcome_name(one->findings.items[0]->outcome), "message",
                               json_of_text(message), "label", json_of_text(label), "levels",
                               json_of_texts(&levels), "checks", json_of_texts(&checks));
    free(label);
    free(message);
    free(extent);
    table_free(&levels_seen);
    table_free(&checks_seen);
    string_list_free(&levels);
    string_list_free(&checks);
    return object;
}

json_t *causes_find(const json_t *game, const results *list) {
    LIST(cause) found = {0};
    for (size_t i = 0; i < list->count; i++) {
        struct result *finding = list->items[i];
        if (!result_is_finding(finding)) continue;
        cause_kind kind = kind_of(finding);
        char *label = label_of(game, finding, kind);
        size_t at = 0;
        while (at < found.count &&
               (found.items[at].kind != kind || strcmp(found.items[at].label, label) != 0))
            at++;
        if (at == found.count) LIST_PUSH(&found, (cause){kind, string_copy(label), {0}});
        LIST_PUSH(&found.items[at].findings, finding);
        free(label);
    }
    json_t *causes = json_array();
    for (cause_kind kind = 0; kind < CAUSE_KINDS; kind++) {
        for (cause *one = found.items; one < found.items + found.count; one++) {
            if (one->kind != kind) continue;
            for (size_t i = 0; i < one->findings.count; i++)
                result_detail(one->findings.items[i], "caused_by",
                              json_integer((json_int_t)json_array_size(causes)));
            json_array_append_new(causes, json_of_cause(one));
            LIST_FREE(&one->findings);
            free(one->label);
        }
    }
    LIST_FREE(&found);
    return causes;
}
