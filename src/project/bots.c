#include "project/bots.h"

#include <string.h>
#include <strings.h>

#include "base/number.h"
#include "base/suggest.h"
#include "project/project.h"
#include "project/source.h"

static char default_name[] = BOT_DEFAULT_NAME;

static const bot_profile default_bot = {.name = default_name,
                                        .timing_ms = 50,
                                        .reaction_ms = 290,
                                        .presses_per_second = 8,
                                        .runs = 40,
                                        .max_wins = 1,
                                        .period_ms = 300};

static bool read_fraction(const config_value *value, struct error *error) {
    char *digits = string_copy(value->typed), *last = digits + strlen(digits) - 1;
    bool percent = *last == '%';
    if (percent) *last = '\0';
    double *share = value->field;
    bool ok = number_parse(source_trim(digits), share, error);
    free(digits);
    if (percent) *share /= 100;
    return (ok && *share >= 0 && *share <= 1) ||
           FAIL(error, "expected a share of the runs, such as 0.3 or 30%%, but found \"%s\"",
                value->typed);
}

static bool read_button(const config_value *value, struct error *error) {
    (void)error;
    bot_buttons *named = value->field;
    if (!named->from) named->from = string_copy(value->from);
    string_list_add(&named->names, value->typed);
    return true;
}

static void note_key(const config_value *value, char **noted) {
    if (!*noted) *noted = string_format("%s: %s", value->from, value->key->name);
}

static bool read_reaction(const config_value *value, struct error *error) {
    note_key(value, &((bot_profile *)value->record)->human_key);
    return config_read_number(value, error);
}

static bool read_presses(const config_value *value, struct error *error) {
    note_key(value, &((bot_profile *)value->record)->human_key);
    return config_read_count(value, error);
}

static bool read_period(const config_value *value, struct error *error) {
    note_key(value, &((bot_profile *)value->record)->period_key);
    return config_read_number(value, error);
}

#define FIELD(member) .name = #member, .offset = offsetof(bot_profile, member)

static const config_key keys[] = {
    {FIELD(timing_ms), .read = config_read_number, .least = 0, .most = 1000},
    {FIELD(reaction_ms), .read = read_reaction, .least = 0, .most = 10000},
    {FIELD(presses_per_second), .read = read_presses, .least = 1, .most = BOT_MOST_PRESSES},
    {FIELD(runs), .read = config_read_count, .least = 1, .most = BOT_MOST_RUNS},
    {FIELD(min_wins), .read = read_fraction},
    {FIELD(max_wins), .read = read_fraction},
    {FIELD(sweep_only), .read = config_read_bool},
    {FIELD(hold), .read = read_button, .list = true},
    {FIELD(tap), .read = read_button, .list = true},
    {FIELD(period_ms), .read = read_period, .least = 10, .most = 60000},
};

static void *open_bot(void *root, const char *name, const char *from, struct error *error) {
    if (strchr(name, ',')) {
        error_set(error, "a bot's name may not have a comma in it");
        return NULL;
    }
    bot_list *bots = &((struct project *)root)->bots;
    LIST_PUSH(bots, default_bot);
    LIST_LAST(bots).name = string_copy(name);
    LIST_LAST(bots).from = string_copy(from);
    return &LIST_LAST(bots);
}

const config_section bot_section = {"bot", keys, COUNT_OF(keys), CONFIG_NAMED, open_bot};

bool bot_is_scripted(const bot_profile *bot) {
    return bot->hold.names.count || bot->tap.names.count;
}

bool bots_check(const bot_list *bots, struct error *error) {
    for (size_t i = 0; i < bots->count; i++) {
        const bot_profile *bot = &bots->items[i];
        if (bot->min_wins > bot->max_wins)
            return FAIL(error, "%s: [bot %s] has min_wins above max_wins", bot->from, bot->name);
        if (bot->human_key && bot_is_scripted(bot))
            return FAIL(error,
                        "%s means nothing to a bot with hold or tap, which follows its script",
                        bot->human_key);
        if (bot->period_key && !bot->tap.names.count)
            return FAIL(error, "%s is the time between taps, but this bot has no \"tap = BUTTON\"",
                        bot->period_key);
    }
    return true;
}

/* An item is a button, or several joined by + or spaces. */
static bool add_item(const char *item, const string_list *buttons, uint32_t *mask,
                     struct error *error) {
    if (source_find_name(buttons, item) >= 0 || !item[strspn(item, "+ ")])
        return source_add_button(buttons, item, mask, error);
    char *copy = string_copy(item), *rest = NULL;
    bool ok = true;
    for (char *name = strtok_r(copy, "+ ", &rest); ok && name; name = strtok_r(NULL, "+ ", &rest))
        ok = source_add_button(buttons, name, mask, error);
    free(copy);
    return ok;
}

static bool resolve(const bot_buttons *named, const char *key, const string_list *buttons,
                    uint32_t *mask, struct error *error) {
    for (size_t i = 0; i < named->names.count; i++)
        if (!add_item(named->names.items[i], buttons, mask, error))
            return FAIL(error, "%s: %s: %s", named->from, key, error->message);
    return true;
}

uint32_t bot_mask(const bot_buttons *named, const string_list *buttons) {
    uint32_t mask = 0;
    struct error ignored;
    resolve(named, "", buttons, &mask, &ignored);
    return mask;
}

bool bots_check_buttons(const bot_list *bots, const string_list *buttons, struct error *error) {
    for (size_t i = 0; i < bots->count; i++) {
        const bot_profile *bot = &bots->items[i];
        uint32_t held = 0, tapped = 0;
        if (!resolve(&bot->hold, "hold", buttons, &held, error) ||
            !resolve(&bot->tap, "tap", buttons, &tapped, error))
            return false;
        if (held & tapped)
            return FAIL(error, "%s: tap: %s is also held, so it cannot be tapped", bot->tap.from,
                        buttons->items[__builtin_ctz(held & tapped)]);
    }
    return true;
}

const bot_profile *bots_find(const bot_list *bots, const char *name, struct error *error) {
    for (size_t i = 0; i < bots->count; i++)
        if (strcmp(bots->items[i].name, name) == 0) return &bots->items[i];
    if (strcmp(name, default_bot.name) == 0) return &default_bot;
    string_list names = {0};
    for (size_t i = 0; i < bots->count; i++) string_list_add(&names, bots->items[i].name);
    if (string_list_find(&names, default_bot.name) < 0) string_list_add(&names, default_bot.name);
    suggest_unknown(error, "bot", name, (const char *const *)names.items, names.count);
    string_list_free(&names);
    return NULL;
}

void bots_free(bot_list *bots) {
    for (size_t i = 0; i < bots->count; i++) {
        bot_profile *bot = &bots->items[i];
        free(bot->name);
        free(bot->from);
        free(bot->human_key);
        free(bot->period_key);
        string_list_free(&bot->hold.names);
        free(bot->hold.from);
        string_list_free(&bot->tap.names);
        free(bot->tap.from);
    }
    LIST_FREE(bots);
}
