#include "report/seeds.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "base/statistics.h"
#include "report/words.h"
#include "result/json.h"

enum { MOST_LISTED = 40, MOST_LINES = 60 };

/* Equal for the results of one row. */
static uint64_t row_key(const struct result *result) {
    uint64_t key = hash_add_string(hash_add_string(0, result->check), result->level);
    key = hash_add_string(key, json_text_at(result->details, "bot"));
    return hash_add_double(key, json_number_at(result->details, "cell"));
}

/* Equal for results that say the same. A pass differs in its figures from seed to seed, and has
 * news only in its notes. */
static uint64_t news_key(const struct result *result) {
    uint64_t key = hash_add_string(hash_add(row_key(result), result->outcome), result->kind);
    const json_t *cause = json_object_get(result->details, "cause");
    if (cause) {
        char *words = json_to_words(cause);
        key = hash_add_string(key, words);
        free(words);
    } else if (result_is_remarkable(result)) {
        key = hash_add(hash_add_string(key, result->message), result->at.room);
        key = hash_add_double(hash_add_double(key, round(result->at.x)), round(result->at.y));
    } else {
        for (size_t i = 0; i < result->notes.count; i++)
            key = hash_add_string(key, result->notes.items[i]);
    }
    return key;
}

static uint64_t count_key(const struct result *result) {
    return hash_add(hash_add_string(hash_add_string(0, result->check), result->level),
                    result->outcome);
}

bool seed_filter_wants(const seed_filter *self, const struct result *result, size_t most) {
    if (!result_seed(result, NULL)) return true;
    const uint32_t *count = table_find(&self->counts, count_key(result));
    return !table_find(&self->told, news_key(result)) && (!count || *count < most);
}

bool seed_filter_take(seed_filter *self, const struct result *result, size_t most) {
    if (!seed_filter_wants(self, result, most)) return false;
    if (!result_seed(result, NULL)) return true;
    table_add(&self->told, news_key(result));
    ++*table_put(&self->counts, count_key(result), NULL);
    return true;
}

void seed_filter_free(seed_filter *self) {
    table_free(&self->told);
    table_free(&self->counts);
}

/* The number for a key, which is `next` if the key is new. */
static size_t number_of(table *numbers, uint64_t key, size_t next) {
    bool added;
    uint32_t *number = table_put(numbers, key, &added);
    if (added) *number = (uint32_t)next;
    return *number;
}

seed_digest seed_digest_of(const results *all) {
    seed_digest self = {0};
    table numbers = {0};
    for (size_t i = 0; i < all->count; i++) {
        uint64_t seed;
        bool seeded = result_seed(all->items[i], &seed);
        size_t next = self.firsts.count;
        size_t which = seeded ? number_of(&numbers, news_key(all->items[i]), next) : next;
        if (which >= next) {
            LIST_PUSH(&self.firsts, all->items[i]);
            LIST_PUSH(&self.seeds, (seed_list){0});
        }
        seed_list *own = &self.seeds.items[which];
        if (seeded && (!own->count || LIST_LAST(own) != seed)) LIST_PUSH(own, seed);
    }
    table_free(&numbers);
    return self;
}

void seed_digest_free(seed_digest *self) {
    for (size_t i = 0; i < self->seeds.count; i++) LIST_FREE(&self->seeds.items[i]);
    LIST_FREE(&self->seeds);
    LIST_FREE(&self->firsts);
}

char *seed_digest_others(const seed_digest *self, size_t which) {
    const seed_list *all = &self->seeds.items[which];
    if (all->count < 2 || !result_is_remarkable(self->firsts.items[which])) return NULL;
    char *listed = seeds_describe(&(seed_list){all->items + 1, all->count - 1, 0}, MOST_LISTED);
    char *line = string_format("the same on seed%s %s", all->count > 2 ? "s" : "", listed);
    free(listed);
    return line;
}

typedef struct seed_verdict {
    uint64_t seed;
    outcome outcome;
} seed_verdict;

typedef struct seed_row {
    const struct result *first;
    LIST(seed_verdict) verdicts;
} seed_row;

/* Reach's verdict is its last result, after any crashes. Another check's is its worst. */
static void add_verdict(seed_row *row, uint64_t seed, const struct result *result) {
    if (!row->verdicts.count || LIST_LAST(&row->verdicts).seed != seed)
        LIST_PUSH(&row->verdicts, (seed_verdict){seed, result->outcome});
    outcome *so_far = &LIST_LAST(&row->verdicts).outcome;
    if (strcmp(result->check, "reach") == 0 ||
        (result_is_finding(result) && *so_far != OUTCOME_FAIL))
        *so_far = result->outcome;
}

static json_t *json_of_row(const seed_row *row) {
    json_t *failed = json_array(), *unknown = json_array();
    size_t passed = 0;
    for (size_t i = 0; i < row->verdicts.count; i++) {
        seed_verdict one = row->verdicts.items[i];
        passed += one.outcome == OUTCOME_PASS;
        if (one.outcome == OUTCOME_FAIL) json_array_append_new(failed, json_of_seed(one.seed));
        if (one.outcome == OUTCOME_UNKNOWN) json_array_append_new(unknown, json_of_seed(one.seed));
    }
    /* An unknown seed may go either way, so it lowers the low end and raises the high. */
    size_t possible = passed + json_array_size(unknown), of = possible + json_array_size(failed);
    json_t *details = row->first->details;
    return json_pack(
        "{so so sO* sO* sO* sI sI s[oo] so so}", "check", json_of_text(row->first->check), "level",
        json_of_text(row->first->level), "bot", json_object_get(details, "bot"), "cell",
        json_object_get(details, "cell"), "variant", json_object_get(details, "variant"), "passed",
        (json_int_t)passed, "of", (json_int_t)of, "interval",
        json_of_figure(wilson_interval(passed, of).low),
        json_of_figure(wilson_interval(possible, of).high), "failed", failed, "unknown", unknown);
}

json_t *seeds_tally(const results *all) {
    LIST(seed_row) rows = {0};
    table numbers = {0};
    for (size_t i = 0; i < all->count; i++) {
        const struct result *result = all->items[i];
        uint64_t seed;
        if (!result_seed(result, &seed) || result->outcome == OUTCOME_SKIPPED) continue;
        size_t which = number_of(&numbers, row_key(result), rows.count);
        if (which >= rows.count) LIST_PUSH(&rows, (seed_row){.first = result});
        add_verdict(&rows.items[which], seed, result);
    }
    json_t *list = rows.count ? json_array() : NULL;
    for (size_t i = 0; i < rows.count; i++) {
        json_array_append_new(list, json_of_row(&rows.items[i]));
        LIST_FREE(&rows.items[i].verdicts);
    }
    LIST_FREE(&rows);
    table_free(&numbers);
    return list;
}

static void add_seeds_line(const json_t *seeds, const char *words, string_list *out) {
    seed_list list = {0};
    for (size_t i = 0; i < json_array_size(seeds); i++)
        LIST_PUSH(&list, json_to_seed(json_array_get(seeds, i)));
    char *listed = seeds_describe(&list, MOST_LISTED);
    if (list.count)
        LIST_PUSH(out, string_format("  %zu %s: seed%s %s", list.count, words,
                                     list.count > 1 ? "s" : "", listed));
    free(listed);
    LIST_FREE(&list);
}

static void add_row_lines(const json_t *row, string_list *out) {
    const char *check = json_text_at(row, "check");
    bool is_reach = strcmp(check, "reach") == 0;
    char *title = result_title(
        &(struct result){.level = (char *)json_text_at(row, "level"), .details = (json_t *)row});
    const json_t *interval = json_object_get(row, "interval");
    /* Rounded outward, so that 999 of 1,000 never reads as 100%. */
    double low = floor(1000 * json_number_value(json_array_get(interval, 0))) / 10,
           high = ceil(1000 * json_number_value(json_array_get(interval, 1))) / 10;
    double of = json_number_at(row, "of");
    LIST_PUSH(out, string_format("%s: %.0f of %.0f seed%s %s%s (95%% interval: %g%% to %g%%)",
                                 title, json_number_at(row, "passed"), of, of == 1 ? "" : "s",
                                 is_reach ? "can be finished" : "passed ", is_reach ? "" : check,
                                 low, high));
    add_seeds_line(json_object_get(row, "failed"), is_reach ? "cannot" : "failed", out);
    add_seeds_line(json_object_get(row, "unknown"), "not settled", out);
    free(title);
}

string_list seeds_lines(const json_t *rows) {
    string_list lines = {0};
    size_t left_out = 0;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        /* Of the checks after the first, only those with a bad seed are worth a line. */
        if (json_number_at(row, "passed") == json_number_at(row, "of") &&
            !json_equal(json_object_get(row, "check"),
                        json_object_get(json_array_get(rows, 0), "check")))
            continue;
        if (lines.count < MOST_LINES) {
            add_row_lines(row, &lines);
        } else {
            left_out++;
        }
    }
    if (left_out) LIST_PUSH(&lines, string_format("%zu more counts are in results.json", left_out));
    return lines;
}

static void print_repeats(const results *all, terminal *screen) {
    seed_digest digest = seed_digest_of(all);
    seed_filter printed = {0};
    size_t left_out = 0;
    for (size_t i = 0; i < digest.firsts.count; i++) {
        const struct result *first = digest.firsts.items[i];
        if (!seed_filter_take(&printed, first, SEEDS_TOLD)) {
            left_out += result_is_remarkable(first);
            continue;
        }
        char *others = seed_digest_others(&digest, i), *title = others ? result_title(first) : NULL;
        if (others)
            terminal_say(screen, "%s: %s (%s) is %s", title, first->check, first->kind, others);
        free(title);
        free(others);
    }
    if (left_out)
        terminal_say(screen, "not shown, but in report.html: %zu more found on other seeds",
                     left_out);
    seed_filter_free(&printed);
    seed_digest_free(&digest);
}

void seeds_print(const json_t *rows, const results *all, terminal *screen) {
    string_list lines = seeds_lines(rows);
    for (size_t i = 0; i < lines.count; i++) terminal_say(screen, "%s", lines.items[i]);
    string_list_free(&lines);
    if (rows && all) print_repeats(all, screen);
}
