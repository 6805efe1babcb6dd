#include "report/scores.h"

#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "result/json.h"
#include "study/sweep.h"

/* Standard deviations for a two-sided test at 95%. */
static const double z_95 = 1.96;

static const json_t *values_of(const scoreboard *board, size_t which) {
    return json_object_get(json_array_get(board->factors, which), "values");
}

static size_t value_count(const scoreboard *board, size_t which) {
    size_t count = json_array_size(values_of(board, which));
    return count ? count : 1;
}

/* How far apart two cells are that differ by one in this factor. */
static size_t stride_of(const scoreboard *board, size_t which) {
    size_t stride = 1;
    while (++which < json_array_size(board->factors)) stride *= value_count(board, which);
    return stride;
}

static const char *or_empty(const json_t *string) {
    return json_is_string(string) ? json_string_value(string) : "";
}

const char *factor_name(const scoreboard *board, size_t which) {
    return or_empty(json_object_get(json_array_get(board->factors, which), "name"));
}

const char *factor_value(const scoreboard *board, size_t which, size_t cell) {
    return or_empty(json_array_get(values_of(board, which),
                                   cell / stride_of(board, which) % value_count(board, which)));
}

size_t cell_at_first(const scoreboard *board, size_t which, size_t cell) {
    size_t stride = stride_of(board, which);
    return cell - cell / stride % value_count(board, which) * stride;
}

const char *factor_label(const scoreboard *board, size_t which, size_t cell) {
    const char *value = factor_value(board, which, cell),
               *label = json_text_at(json_array_get(board->factors, which), "default_label");
    return label && strcmp(value, FACTOR_DEFAULT) == 0 ? label : value;
}

static size_t measure_number(scoreboard *board, const struct result *result) {
    const char *bot = json_text_at(result->details, "bot"), *name = bot ? bot : result->check;
    for (size_t i = 0; i < board->measures.count; i++)
        if (board->is_bot.items[i] == (bot != NULL) && strcmp(board->measures.items[i], name) == 0)
            return i;
    string_list_add(&board->measures, name);
    LIST_PUSH(&board->is_bot, bot != NULL);
    return board->measures.count - 1;
}

static size_t level_number(scoreboard *board, const struct result *result) {
    bool added;
    uint32_t *number = table_put(&board->level_numbers, hash_string(result->level), &added);
    if (added) *number = (uint32_t)board->levels.count;
    if (added) string_list_add(&board->levels, result->level);
    return *number;
}

static size_t unit_number(scoreboard *board, const struct result *result) {
    uint64_t seed = 0;
    result_seed(result, &seed);
    size_t level = level_number(board, result);
    bool added;
    uint32_t *number = table_put(&board->unit_numbers, hash_add(hash_add(0, level), seed), &added);
    if (added) *number = (uint32_t)board->unit_levels.count;
    if (added) LIST_PUSH(&board->unit_levels, level);
    return *number;
}

static size_t cell_of(const struct result *result) {
    const json_t *cell = json_object_get(result->details, "cell");
    return cell && result->level ? (size_t)json_integer_value(cell) : SIZE_MAX;
}

static size_t slot(const scoreboard *board, size_t measure, size_t cell, size_t level) {
    return (measure * board->cells + cell) * board->levels.count + level;
}

static score *unit_at(const scoreboard *board, size_t measure, size_t cell, size_t unit) {
    return &board->by_unit.items[(measure * board->cells + cell) * board->unit_levels.count + unit];
}

static score score_sum(score a, score b) {
    return (score){a.won + b.won, a.tried + b.tried, a.unknown + b.unknown, a.unwon + b.unwon};
}

/* A check may have several results for a level, which it passes only if they all do. */
static void add_result(score *sum, const struct result *result) {
    if (json_object_get(result->details, "runs")) {
        sum->won += json_number_at(result->details, "wins");
        sum->tried += json_number_at(result->details, "runs");
    } else if (result->outcome != OUTCOME_SKIPPED) {
        bool failed = result->outcome == OUTCOME_FAIL || sum->won + sum->unknown < sum->tried;
        sum->unknown = !failed && (result->outcome == OUTCOME_UNKNOWN || sum->unknown > 0);
        sum->won = !failed && sum->unknown == 0;
        sum->tried = 1;
        sum->unwon = sum->won > 0 && (sum->unwon > 0 || json_object_get(result->details, "wins"));
    }
}

/* That a level passes some other check means little where it cannot be finished, and would read as
 * a sound level. So it counts as not tried. */
static void drop_passes_of_unfinishable(scoreboard *board) {
    size_t reach = 0;
    while (reach < board->measures.count &&
           (board->is_bot.items[reach] || strcmp(board->measures.items[reach], "reach") != 0))
        reach++;
    board->reach = reach;
    size_t each = board->cells * board->unit_levels.count;
    for (size_t i = 0; reach < board->measures.count && i < board->by_unit.count; i++) {
        score way = board->by_unit.items[reach * each + i % each], *own = &board->by_unit.items[i];
        if (!board->is_bot.items[i / each] && own->won > 0 && score_lost(way) > 0)
            *own = (score){0};
    }
}

void scoreboard_fill(scoreboard *out, const json_t *varied, const results *list) {
    *out = (scoreboard){.factors = varied, .cells = 1};
    for (size_t i = 0; i < json_array_size(varied) && out->cells; i++)
        out->cells = out->cells * value_count(out, i) <= SWEEP_MOST_JOBS
                         ? out->cells * value_count(out, i)
                         : 0;
    for (size_t i = 0; i < list->count; i++) {
        if (cell_of(list->items[i]) >= out->cells) continue;
        measure_number(out, list->items[i]);
        unit_number(out, list->items[i]);
    }
    while (out->by_level.count < slot(out, out->measures.count, 0, 0))
        LIST_PUSH(&out->by_level, (score){0});
    size_t units = out->unit_levels.count;
    while (out->by_unit.count < out->measures.count * out->cells * units)
        LIST_PUSH(&out->by_unit, (score){0});
    for (size_t i = 0; i < list->count; i++) {
        const struct result *result = list->items[i];
        if (cell_of(result) < out->cells)
            add_result(unit_at(out, measure_number(out, result), cell_of(result),
                               unit_number(out, result)),
                       result);
    }
    drop_passes_of_unfinishable(out);
    for (size_t i = 0; i < out->by_unit.count; i++) {
        score *sum =
            &out->by_level.items[i / units * out->levels.count + out->unit_levels.items[i % units]];
        *sum = score_sum(*sum, out->by_unit.items[i]);
    }
}

void scoreboard_free(scoreboard *board) {
    string_list_free(&board->measures);
    string_list_free(&board->levels);
    table_free(&board->level_numbers);
    LIST_FREE(&board->is_bot);
    LIST_FREE(&board->by_level);
    table_free(&board->unit_numbers);
    LIST_FREE(&board->unit_levels);
    LIST_FREE(&board->by_unit);
}

score scoreboard_at(const scoreboard *board, size_t measure, size_t cell, size_t level) {
    return board->by_level.items[slot(board, measure, cell, level)];
}

score scoreboard_total(const scoreboard *board, size_t measure, size_t cell) {
    score sum = {0};
    for (size_t level = 0; level < board->levels.count; level++)
        sum = score_sum(sum, scoreboard_at(board, measure, cell, level));
    return sum;
}

/* A factor is off at `default`, or failing that at its first value. */
static size_t off_value(const scoreboard *board, size_t which) {
    for (size_t i = 0; i < value_count(board, which); i++)
        if (strcmp(or_empty(json_array_get(values_of(board, which), i)), FACTOR_DEFAULT) == 0)
            return i;
    return 0;
}

/* It is on at its last other value. */
static size_t on_value(const scoreboard *board, size_t which) {
    size_t last = value_count(board, which) - 1;
    return last && off_value(board, which) == last ? last - 1 : last;
}

static size_t cell_with(const scoreboard *board, size_t which, size_t value, bool others_on) {
    size_t cell = 0;
    for (size_t i = 0; i < json_array_size(board->factors); i++)
        cell += stride_of(board, i) * (i == which  ? value
                                       : others_on ? on_value(board, i)
                                                   : off_value(board, i));
    return cell;
}

/* A level that is unknown or skipped in either cell is not lost there, so it is left out. */
static json_t *change_of(const scoreboard *board, size_t measure, size_t which, size_t value,
                         bool others_on) {
    size_t before = cell_with(board, which, off_value(board, which), others_on),
           after = cell_with(board, which, value, others_on);
    double won_before = 0, won_after = 0, most = 0, variance = 0, unsettled = 0;
    for (size_t unit = 0; unit < board->unit_levels.count; unit++) {
        score from = *unit_at(board, measure, before, unit),
              to = *unit_at(board, measure, after, unit);
        if (from.tried == from.unknown || to.tried == to.unknown) {
            unsettled++;
            continue;
        }
        won_before += from.won;
        won_after += to.won;
        most += fmax(from.tried, to.tried);
        /* For a bot, the change must be more than chance would give. Each level has its own rate.
         */
        double tried = from.tried + to.tried, rate = (from.won + to.won) / tried;
        variance += board->is_bot.items[measure] ? tried * rate * (1 - rate) : 0;
    }
    json_t *change = json_pack("{so so so sb}", "from", json_of_number(won_before), "to",
                               json_of_number(won_after), "of", json_of_number(most), "clear",
                               fabs(won_after - won_before) > z_95 * sqrt(variance));
    if (unsettled > 0) json_object_set_new(change, "unsettled", json_of_number(unsettled));
    return change;
}

json_t *scoreboard_effects(const scoreboard *board) {
    json_t *effects = json_array();
    for (size_t measure = 0; measure < board->measures.count; measure++) {
        for (size_t which = 0; which < json_array_size(board->factors); which++) {
            for (size_t value = 0; value < value_count(board, which); value++) {
                if (value == off_value(board, which)) continue;
                json_t *effect =
                    json_pack("{so ss ss so}", board->is_bot.items[measure] ? "bot" : "check",
                              json_of_text(board->measures.items[measure]), "factor",
                              factor_name(board, which), "value",
                              factor_value(board, which, cell_with(board, which, value, false)),
                              "alone", change_of(board, measure, which, value, false));
                if (json_array_size(board->factors) > 1)
                    json_object_set_new(effect, "with_others",
                                        change_of(board, measure, which, value, true));
                json_array_append_new(effects, effect);
            }
        }
    }
    return effects;
}
