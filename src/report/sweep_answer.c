#include "report/sweep_answer.h"

#include <string.h>

#include "base/number.h"
#include "result/json.h"
#include "study/variant.h"

enum { MOST_NAMED = 4, LEAST_IN_RANGE = 3 };

typedef enum standing { ALL_PASS, SOME_FAIL, NOT_SETTLED } standing;

/* One check or bot of a sweep. */
typedef struct column {
    const scoreboard *board;
    size_t measure;
} column;

static score total_at(column of, size_t cell) {
    return scoreboard_total(of.board, of.measure, cell);
}

static bool is_beside_reach(column of) {
    return of.board->reach < of.board->measures.count && of.measure != of.board->reach;
}

static standing standing_at(column of, size_t cell) {
    if (score_lost(total_at(of, cell)) > 0) return SOME_FAIL;
    for (size_t level = 0; level < of.board->levels.count; level++) {
        score got = scoreboard_at(of.board, of.measure, cell, level);
        if (got.tried == 0 && is_beside_reach(of) &&
            score_lost(scoreboard_at(of.board, of.board->reach, cell, level)) > 0)
            continue;
        if (got.tried == 0 || got.unknown > 0) return NOT_SETTLED;
    }
    return ALL_PASS;
}

/* The sweep without the factors that make no difference. */
typedef struct projection {
    LIST(size_t) factors;
    LIST(size_t) cells; /* those in which every other factor has its first value */
} projection;

static projection project_onto_what_matters(column of) {
    projection kept = {0};
    size_t count = json_array_size(of.board->factors);
    for (size_t i = 0; i < count; i++) {
        bool matters = false;
        for (size_t cell = 0; !matters && cell < of.board->cells; cell++)
            matters = standing_at(of, cell) != standing_at(of, cell_at_first(of.board, i, cell));
        if (matters) LIST_PUSH(&kept.factors, i);
    }
    for (size_t cell = 0; cell < of.board->cells; cell++) {
        bool stands_for_rest = true;
        for (size_t i = 0, next = 0; i < count; i++) {
            bool matters = next < kept.factors.count && kept.factors.items[next] == i;
            next += matters;
            stands_for_rest &= matters || cell_at_first(of.board, i, cell) == cell;
        }
        if (stands_for_rest) LIST_PUSH(&kept.cells, cell);
    }
    return kept;
}

/* "ROOF=80 and RAMP=default (1.5)", by the factors of `kept`, or by all if it is NULL. For free().
 */
static char *name_cell(const scoreboard *board, const projection *kept, size_t cell) {
    string_list parts = {0};
    for (size_t i = 0; i < (kept ? kept->factors.count : json_array_size(board->factors)); i++) {
        size_t which = kept ? kept->factors.items[i] : i;
        LIST_PUSH(&parts, string_format("%s=%s", factor_name(board, which),
                                        factor_label(board, which, cell)));
    }
    return names_join(&parts);
}

/* Whether a factor's values in these cells are numbers that only rise or only fall. */
static bool is_range(const scoreboard *board, size_t which, const size_t *cells, size_t count) {
    size_t rises = 0;
    double before = 0, value;
    for (size_t i = 0; i < count; i++) {
        if (!number_parse(factor_value(board, which, cells[i]), &value, &(struct error){0}))
            return false;
        rises += i && value > before;
        before = value;
    }
    return count >= LEAST_IN_RANGE && (rises == 0 || rises == count - 1);
}

/* The cells that stand so: "JUMP=650 to 800 or 900". For free(); NULL if there are none. */
static char *name_cells(column of, const projection *kept, standing wanted) {
    const size_t *cells = kept->cells.items, count = kept->cells.count;
    bool single = kept->factors.count == 1;
    size_t which = single ? kept->factors.items[0] : 0, named = 0;
    text out = {0};
    for (size_t i = 0; i < count; i++) {
        if (standing_at(of, cells[i]) != wanted || named++ >= MOST_NAMED) continue;
        char *name = single && named > 1 ? string_copy(factor_label(of.board, which, cells[i]))
                                         : name_cell(of.board, kept, cells[i]);
        text_printf(&out, "%s%s",
                    named == 1 ? ""
                    : single   ? " or "
                               : ", or with ",
                    *name ? name : "any value");
        free(name);
        size_t run = 1;
        while (single && i + run < count && standing_at(of, cells[i + run]) == wanted) run++;
        if (!is_range(of.board, which, cells + i, run)) continue;
        i += run - 1;
        text_printf(&out, " to %s", factor_label(of.board, which, cells[i]));
    }
    if (named > MOST_NAMED) text_printf(&out, ", or %zu more", named - MOST_NAMED);
    return out.items;
}

static double share_won(score total) {
    return total.tried > 0 ? total.won / total.tried : 0;
}

/* The first cell with the greatest share won, or with a `sign` of -1 the least. */
static size_t extreme_cell(column of, double sign) {
    size_t found = 0;
    for (size_t cell = 1; cell < of.board->cells; cell++)
        if (total_at(of, cell).tried > 0 &&
            (total_at(of, found).tried == 0 ||
             sign * share_won(total_at(of, cell)) > sign * share_won(total_at(of, found))))
            found = cell;
    return found;
}

static void add_cell_score(text *out, column of, size_t cell) {
    char *name = name_cell(of.board, NULL, cell);
    score total = total_at(of, cell);
    text_printf(out, "%.0f of %.0f with %s", total.won, total.tried, name);
    free(name);
}

static outcome answer_check(column of, text *out) {
    const char *name = of.board->measures.items[of.measure];
    bool is_reach = of.measure == of.board->reach;
    char *claim = is_reach
                      ? string_copy("every level can be finished")
                      : string_format("every level %spasses %s",
                                      is_beside_reach(of) ? "that can be finished " : "", name);
    projection kept = project_onto_what_matters(of);
    char *good = name_cells(of, &kept, ALL_PASS), *bad = name_cells(of, &kept, SOME_FAIL),
         *open = name_cells(of, &kept, NOT_SETTLED);
    bool single = kept.factors.count == 1;
    if (!bad && !open) {
        text_printf(out, "%s, with every value tried", claim);
    } else if (good) {
        text_printf(out, "%s %swith %s", claim, single || open ? "" : "only ", good);
        if (bad && (single || open)) text_printf(out, "; not with %s", bad);
    } else {
        text_printf(out, "no value tried %s every level %s%s; the best is ",
                    open ? "is known to let" : "lets", is_reach ? "be finished" : "pass ",
                    is_reach ? "" : name);
        add_cell_score(out, of, extreme_cell(of, 1));
    }
    if (open) text_printf(out, "; not settled with %s", open);
    double unwon = 0, tried = 0;
    for (size_t cell = 0; cell < of.board->cells; cell++)
        unwon += total_at(of, cell).unwon, tried += total_at(of, cell).tried;
    if (unwon > 0)
        text_printf(out, "; but no win was met in %.0f of %.0f tries, so add reach to --only",
                    unwon, tried);
    outcome worst = bad ? OUTCOME_FAIL : open ? OUTCOME_UNKNOWN : OUTCOME_PASS;
    free(open);
    free(bad);
    free(good);
    free(claim);
    LIST_FREE(&kept.cells);
    LIST_FREE(&kept.factors);
    return worst;
}

static void answer_bot(column of, text *out) {
    size_t best = extreme_cell(of, 1), worst = extreme_cell(of, -1), never = 0;
    const char *bot = of.board->measures.items[of.measure];
    if (best == worst) {
        text_printf(out, "the bot %s wins %.0f of %.0f with every value tried", bot,
                    total_at(of, best).won, total_at(of, best).tried);
    } else {
        text_printf(out, "the bot %s wins ", bot);
        add_cell_score(out, of, best);
        text_printf(out, ", down to ");
        add_cell_score(out, of, worst);
    }
    for (size_t level = 0; level < of.board->levels.count; level++) {
        score got = scoreboard_at(of.board, of.measure, worst, level);
        never += got.tried > got.unknown && got.won == 0;
    }
    if (never && total_at(of, worst).won > 0)
        text_printf(out, ", where it never wins %zu level%s", never, never == 1 ? "" : "s");
}

json_t *sweep_answers(const scoreboard *board) {
    json_t *answers = json_array();
    for (size_t i = 0; i < board->measures.count; i++) {
        bool is_bot = board->is_bot.items[i];
        text message = {0};
        const char *judged = NULL; /* a bot that never wins has not thereby passed or failed */
        if (is_bot) answer_bot((column){board, i}, &message);
        if (!is_bot) judged = outcome_name(answer_check((column){board, i}, &message));
        json_array_append_new(answers, json_pack("{so ss* so}", is_bot ? "bot" : "check",
                                                 json_of_text(board->measures.items[i]), "outcome",
                                                 judged, "message", json_of_text(message.items)));
        LIST_FREE(&message);
    }
    return answers;
}
