#include "target/local/contract.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "agent/agent.h"
#include "base/hash.h"
#include "base/table.h"

enum { MOST_BUTTONS = 32, MOST_LEVELS = 100000, MOST_PARAMS = 10000, MOST_STATE_MB = 256 };
enum { LONGEST_TARGET_NAME = 200 };

static void fill_defaults(fh_game *game) {
    static const char *const no_names[] = {NULL};
    static const fh_param no_params[] = {{0}};
    if (!game->name || !*game->name) game->name = "game";
    if (game->tick_hz == 0) game->tick_hz = 60;
    if (!game->buttons) game->buttons = no_names;
    if (!game->levels) game->levels = no_names;
    if (!game->params) game->params = no_params;
}

bool contract_adopt(const fh_game *exported, fh_game *game, struct error *error) {
    if (!exported) return FAIL(error, "foothold_game() returned NULL");
    if (exported->version == 0)
        return FAIL(error, "fh_game.version is 0; set it to FH_GAME_VERSION");
    if (exported->version > FH_GAME_VERSION)
        return FAIL(error,
                    "it was built for version %u of the game contract, and this foothold knows "
                    "up to version %d; upgrade foothold, or rebuild the game with its game.h",
                    exported->version, FH_GAME_VERSION);
    *game = (fh_game){0};
    memcpy(game, exported, exported->version == 1 ? offsetof(fh_game, targets) : sizeof *game);
    fill_defaults(game);
    if (!game->tick) return FAIL(error, "fh_game.tick is NULL");
    if (!game->observe) return FAIL(error, "fh_game.observe is NULL");
    if (!(game->tick_hz >= 1 && game->tick_hz <= 10000))
        return FAIL(error, "fh_game.tick_hz is %g; it must be from 1 to 10000 ticks a second",
                    game->tick_hz);
    if (!game->state_size && !agent_exists)
        return FAIL(error, "fh_game.state_size is 0, and automatic snapshots cannot run under "
                           "AddressSanitizer; use a foothold that was built without it");
    if (game->state_size > (size_t)MOST_STATE_MB << 20)
        return FAIL(error, "fh_game.state_size is over the limit of %d MB", MOST_STATE_MB);
    return true;
}

static double param_value(const fh_param *param) {
    switch (param->type) {
    case FH_PARAM_FLOAT:
        return *(const float *)param->address;
    case FH_PARAM_INT:
        return *(const int *)param->address;
    case FH_PARAM_BOOL:
        return *(const bool *)param->address;
    default:
        return *(const double *)param->address;
    }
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

/* Copies a list that ends with NULL. */
static bool read_names(const char *const *names, const char *what, size_t most, string_list *out,
                       struct error *error) {
    table seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && names[i]; i++) {
        if (i == most) {
            ok =
                FAIL(error, "it lists more than %zu %ss; does the list end with NULL?", most, what);
        } else if (!*names[i]) {
            ok = FAIL(error, "%s %zu has an empty name", what, i);
        } else {
            table_add(&seen, hash_string(names[i]));
            ok = seen.count > i || FAIL(error, "it lists the %s \"%s\" twice", what, names[i]);
            string_list_add(out, names[i]);
        }
    }
    table_free(&seen);
    return ok;
}

static bool read_params(const fh_param *params, game_info *out, struct error *error) {
    for (const fh_param *param = params; param->name; param++) {
        if (out->defaults.count == MOST_PARAMS)
            return FAIL(error, "it lists more than %d parameters; does the list end with {0}?",
                        MOST_PARAMS);
        if (!*param->name)
            return FAIL(error, "parameter %zu has an empty name", out->defaults.count);
        if (!param->address || (unsigned)param->type > FH_PARAM_BOOL)
            return FAIL(error, "parameter \"%s\" has no address or type; use FH_PARAM",
                        param->name);
        if (settings_find(&out->defaults, param->name))
            return FAIL(error, "it lists the parameter \"%s\" twice", param->name);
        double value = param_value(param);
        settings_put(&out->defaults, param->name,
                     param->type == FH_PARAM_FLOAT ? as_written((float)value) : value);
        LIST_PUSH(&out->param_types, param->type);
    }
    return true;
}

bool contract_describe(const fh_game *game, game_info *out, struct error *error) {
    out->name = string_copy(game->name);
    return read_names(game->buttons, "button", MOST_BUTTONS, &out->buttons, error) &&
           read_names(game->levels, "level", MOST_LEVELS, &out->levels, error) &&
           read_params(game->params, out, error);
}

static bool check_target(const fh_target *one, size_t index, struct error *error) {
    if (!one->name || !*one->name)
        return FAIL(error, "target number %zu in the list has no name", index + 1);
    if (strlen(one->name) > LONGEST_TARGET_NAME)
        return FAIL(error, "the name of the target \"%.40s...\" is over the limit of %d bytes",
                    one->name, LONGEST_TARGET_NAME);
    const fh_box *box = &one->box;
    return (isfinite(box->x + box->y + box->w + box->h) && box->w >= 0 && box->h >= 0) ||
           FAIL(error,
                "the target \"%s\" has the box x %g, y %g, w %g, h %g; those must be finite, and w "
                "and h at least 0",
                one->name, box->x, box->y, box->w, box->h);
}

bool contract_check_targets(target_listing listed, uint64_t *sound_names, struct error *error) {
    if (listed.count > MOST_TARGETS)
        return FAIL(error, "it lists %zu targets, and the limit is %d in a level", listed.count,
                    MOST_TARGETS);
    uint64_t names = 0;
    for (size_t i = 0; i < listed.count; i++) {
        if (!check_target(&listed.items[i], i, error)) return false;
        names = hash_add(names, hash_string(listed.items[i].name));
    }
    table seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && names != *sound_names && i < listed.count; i++) {
        const char *name = listed.items[i].name;
        ok = table_add(&seen, hash_string(name)) ||
             FAIL(error,
                  "it lists the target \"%s\" twice; give each a name of its own, such as "
                  "one with its place in it",
                  name);
    }
    table_free(&seen);
    if (ok) *sound_names = names;
    return ok;
}

static void store(const fh_param *param, double value) {
    switch (param->type) {
    case FH_PARAM_FLOAT:
        *(float *)param->address = (float)value;
        break;
    case FH_PARAM_INT:
        *(int *)param->address = (int)value;
        break;
    case FH_PARAM_BOOL:
        *(bool *)param->address = value != 0;
        break;
    default:
        *(double *)param->address = value;
    }
}

void contract_apply(const fh_game *game, const settings *values) {
    for (const fh_param *param = game->params; param->name; param++) {
        const setting *given = settings_find(values, param->name);
        if (given && given->value != param_value(param)) store(param, given->value);
    }
}
