#include "target/game_info.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/suggest.h"

enum { MOST_MEANINGS = 8 };

static bool check_value(const char *name, fh_param_type type, double value, struct error *error) {
    number_text shown = number_exact(value);
    if (type == FH_PARAM_INT && !(value == floor(value) && value >= INT_MIN && value <= INT_MAX))
        return FAIL(error, "%s is an int, and cannot be %s", name, shown.digits);
    if (type == FH_PARAM_BOOL && value != 0 && value != 1)
        return FAIL(error, "%s is a bool, and cannot be %s; use true or false", name, shown.digits);
    if (type == FH_PARAM_FLOAT && isfinite(value) && fabs(value) > FLT_MAX)
        return FAIL(error, "%s is a float, and cannot be %s", name, shown.digits);
    return true;
}

/* Whether `whole` is `name` with more to tell it apart, as in hero.NAME, NAME.x or NAME@place. */
static bool qualifies(const char *whole, const char *name) {
    for (const char *at = whole; *name && (at = strstr(at, name)); at++)
        if ((at == whole || strchr(".:", at[-1])) && strchr(".@", at[strlen(name)])) return true;
    return false;
}

bool game_info_refuse_param(const game_info *game, const char *name, struct error *error) {
    LIST(const char *) names = {0};
    text meant = {0};
    size_t meanings = 0;
    for (size_t i = 0; i < game->defaults.count; i++) {
        const char *each = game->defaults.items[i].name;
        LIST_PUSH(&names, each);
        if (qualifies(each, name) && meanings++ < MOST_MEANINGS)
            text_printf(&meant, "%s%s", meanings > 1 ? ", " : "", each);
    }
    if (meanings > MOST_MEANINGS) text_printf(&meant, " and %zu more", meanings - MOST_MEANINGS);
    if (meanings > 1) {
        error_set(error, "unknown parameter \"%s\"; say which of %s", name, meant.items);
    } else {
        suggest_unknown(error, "parameter", name, names.items, names.count);
        if (game->param_advice) error_set(error, "%s (%s)", error->message, game->param_advice);
    }
    LIST_FREE(&meant);
    LIST_FREE(&names);
    return false;
}

bool game_info_settings(const game_info *game, const settings *changes, settings *out,
                        struct error *error) {
    for (size_t i = 0; i < changes->count; i++)
        if (!settings_find(&game->defaults, changes->items[i].name))
            return game_info_refuse_param(game, changes->items[i].name, error);
    for (size_t i = 0; i < game->defaults.count; i++) {
        const setting *own = &game->defaults.items[i];
        const setting *changed = settings_find(changes, own->name);
        if (changed && !check_value(own->name, game->param_types.items[i], changed->value, error))
            return false;
        settings_put(out, own->name, changed ? changed->value : own->value);
    }
    return true;
}

void wire_put_game_info(text *out, const game_info *game) {
    wire_put_string(out, game->name);
    WIRE_PUT(out, game->build);
    WIRE_PUT(out, game->traits);
    wire_put_strings(out, &game->buttons);
    wire_put_strings(out, &game->levels);
    WIRE_PUT(out, game->defaults.count);
    for (size_t i = 0; i < game->defaults.count; i++) {
        wire_put_string(out, game->defaults.items[i].name);
        WIRE_PUT(out, game->defaults.items[i].value);
        WIRE_PUT(out, game->param_types.items[i]);
    }
}

void wire_get_game_info(wire *in, game_info *game) {
    game->name = wire_get_string(in);
    WIRE_GET(in, game->build);
    WIRE_GET(in, game->traits);
    wire_get_strings(in, &game->buttons);
    wire_get_strings(in, &game->levels);
    size_t count;
    for (WIRE_GET(in, count); count && !in->cut_short; count--) {
        char *name = wire_get_string(in);
        double value;
        fh_param_type type;
        WIRE_GET(in, value);
        WIRE_GET(in, type);
        settings_put(&game->defaults, name, value);
        LIST_PUSH(&game->param_types, type);
        free(name);
    }
}

void game_info_free(game_info *game) {
    free(game->name);
    string_list_free(&game->buttons);
    string_list_free(&game->levels);
    string_list_free(&game->warnings);
    settings_free(&game->defaults);
    LIST_FREE(&game->param_types);
}
