#include "host/game_info.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "base/suggest.h"
#include "base/wire.h"
#include "host/module.h"
#include "host/script.h"
#include "host/worker.h"

static void put_names(text *out, const char *const *names) {
    string_list list = {0};
    for (; *names; names++) string_list_add(&list, *names);
    wire_put_strings(out, &list);
    string_list_free(&list);
}

/* The shortest decimal that is this float, so that 0.1f is shown and stored as 0.1. */
static double as_written(float value) {
    char digits[32];
    for (int precision = 1; precision < FLT_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, (double)value);
        double read = strtod(digits, NULL);
        if (fabs(read) <= FLT_MAX && (float)read == value) return read;
    }
    return value;
}

static game_kind kind_of(const project *opened, const fh_game *game) {
    if (!opened->module) return GAME_SCRIPT;
    return game->state_size ? GAME_DECLARED : GAME_AUTOMATIC;
}

static void describe(host *running, const void *opened) {
    const fh_game *game = host_game(running);
    game_traits traits = {kind_of(opened, game), game->tick_hz,       game->state_size,  game->y_up,
                          game->key != NULL,     game->frame != NULL, game->draw != NULL};
    text reply = {0};
    wire_put_string(&reply, game->name);
    WIRE_PUT(&reply, traits);
    uint64_t scripts = script_files_hash();
    WIRE_PUT(&reply, scripts);
    put_names(&reply, game->buttons);
    put_names(&reply, game->levels);
    for (const fh_param *param = game->params; param->name; param++) {
        double value = module_param_value(param);
        if (param->type == FH_PARAM_FLOAT) value = as_written((float)value);
        wire_put_string(&reply, param->name);
        WIRE_PUT(&reply, value);
        WIRE_PUT(&reply, param->type);
    }
    worker_reply(&reply);
}

static void read_description(const text *reply, game_info *out) {
    wire in = wire_open(reply);
    out->name = wire_get_string(&in);
    WIRE_GET(&in, out->traits);
    uint64_t scripts;
    WIRE_GET(&in, scripts);
    if (out->traits.kind == GAME_SCRIPT) out->build = scripts;
    wire_get_strings(&in, &out->buttons);
    wire_get_strings(&in, &out->levels);
    while (in.left && !in.cut_short) {
        char *name = wire_get_string(&in);
        double value;
        fh_param_type type;
        WIRE_GET(&in, value);
        WIRE_GET(&in, type);
        settings_put(&out->defaults, name, value);
        LIST_PUSH(&out->param_types, type);
        free(name);
    }
}

/* A failed assertion names its cause there, and a game that will not load gets no log. */
static const char *last_line(text *printed) {
    while (printed->count && LIST_LAST(printed) == '\n') printed->items[--printed->count] = '\0';
    if (!printed->count) return "";
    const char *line_end = strrchr(printed->items, '\n');
    return line_end ? line_end + 1 : printed->items;
}

bool game_info_read(const project *opened, game_info *out, error *why) {
    *out = (game_info){0};
    if (!module_inspect(opened, &out->build, why)) return false;
    worker_report report;
    text printed = {0};
    worker_run(&(launch){.project = opened, .log = &printed, .keep_last_line = true}, describe,
               opened, &report);
    bool ok = report.end == WORKER_DONE;
    if (ok) {
        read_description(&report.reply, out);
    } else if (report.end == WORKER_REFUSED) {
        error_set(why, "%s", report.cause);
    } else {
        const char *said = last_line(&printed);
        error_set(why, "%s: %s%s%.300s", opened->module ? opened->module : opened->target,
                  report.cause, *said ? ", after printing: " : "", said);
    }
    LIST_FREE(&printed);
    worker_report_free(&report);
    return ok;
}

static bool check_value(const char *name, fh_param_type type, double value, error *why) {
    number_text shown = number_exact(value);
    if (type == FH_PARAM_INT && !(value == floor(value) && value >= INT_MIN && value <= INT_MAX))
        return FAIL(why, "%s is an int, and cannot be %s", name, shown.digits);
    if (type == FH_PARAM_BOOL && value != 0 && value != 1)
        return FAIL(why, "%s is a bool, and cannot be %s; use true or false", name, shown.digits);
    if (type == FH_PARAM_FLOAT && isfinite(value) && fabs(value) > FLT_MAX)
        return FAIL(why, "%s is a float, and cannot be %s", name, shown.digits);
    return true;
}

bool game_info_refuse_param(const game_info *game, const char *name, error *why) {
    LIST(const char *) names = {0};
    for (size_t i = 0; i < game->defaults.count; i++)
        LIST_PUSH(&names, game->defaults.items[i].name);
    suggest_unknown(why, "parameter", name, names.items, names.count);
    LIST_FREE(&names);
    return false;
}

bool game_info_settings(const game_info *game, const settings *changes, settings *out, error *why) {
    for (size_t i = 0; i < changes->count; i++)
        if (!settings_find(&game->defaults, changes->items[i].name))
            return game_info_refuse_param(game, changes->items[i].name, why);
    for (size_t i = 0; i < game->defaults.count; i++) {
        const setting *own = &game->defaults.items[i];
        const setting *changed = settings_find(changes, own->name);
        if (changed && !check_value(own->name, game->param_types.items[i], changed->value, why))
            return false;
        settings_put(out, own->name, changed ? changed->value : own->value);
    }
    return true;
}

void game_info_free(game_info *game) {
    free(game->name);
    string_list_free(&game->buttons);
    string_list_free(&game->levels);
    settings_free(&game->defaults);
    LIST_FREE(&game->param_types);
}
