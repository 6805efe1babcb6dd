#include "project/replay.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/number.h"
#include "base/suggest.h"
#include "project/source.h"

enum { POSITION_COLUMN = 24 };

const replay_display_key replay_display_keys[REPLAY_DISPLAY_KEYS] = {
    {"down_to", offsetof(replay_display, down_to), REPLAY_MOST_HZ},
    {"noise_ms", offsetof(replay_display, noise_ms), 1000},
    {"pause_ms", offsetof(replay_display, pause_ms), 1000},
    {"stall_ms", offsetof(replay_display, stall_ms), 1e6},
    {"back_ms", offsetof(replay_display, back_ms), 1e6},
    {"at", offsetof(replay_display, at), REPLAY_MOST_TICKS},
    {"seed", offsetof(replay_display, seed), UINT32_MAX},
    {"was_hz", offsetof(replay_display, was_hz), REPLAY_MOST_HZ},
    {"until", offsetof(replay_display, until), REPLAY_MOST_TICKS},
};

double replay_round(double coordinate) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.7g", coordinate);
    return coordinate == 0 ? 0 : strtod(digits, NULL);
}

const char *replay_end_name(replay_end end) {
    static const char *const names[] = {"playing", "won", "dead", "crash", "hang"};
    return names[end];
}

const char *replay_end_verb(replay_end end) {
    static const char *const verbs[] = {"is still playing", "wins", "dies", "crashes", "hangs"};
    return verbs[end];
}

/* Appends a space and `name`, so that it reads back as one word. Anything but a plain name is
 * quoted, which sets it apart from signs such as "-" and "@". */
static void add_word(text *out, const char *name) {
    bool plain = *name && strcmp(name, "-") != 0;
    for (const char *c = name; *c; c++)
        if ((*c & 0x80) || (!isalnum((unsigned char)*c) && !strchr("_-./", *c))) plain = false;
    if (plain) {
        text_printf(out, " %s", name);
        return;
    }
    /* Accents stay readable, unless the name also has bytes that are not printable UTF-8. */
    char *printable = string_printable(name);
    bool readable = strcmp(printable, name) == 0;
    free(printable);
    text_printf(out, " \"");
    for (const unsigned char *c = (const unsigned char *)name; *c; c++) {
        if (!readable && (*c < ' ' || *c > '~')) {
            text_printf(out, "\\x%02X", *c);
        } else {
            text_printf(out, "%s%c", strchr("\"\\", *c) ? "\\" : "", *c);
        }
    }
    text_printf(out, "\"");
}

static void add_named_line(text *out, const char *key, const char *name) {
    text_printf(out, "%s", key);
    add_word(out, name ? name : "");
    text_printf(out, "\n");
}

static void add_number(text *out, double value) {
    text_printf(out, " %s", isnan(value) ? "nan" : number_exact(value).digits);
}

static void add_display(text *out, const replay_display *display) {
    text_printf(out, "display");
    add_number(out, display->hz);
    for (size_t i = 0; i < REPLAY_DISPLAY_KEYS; i++) {
        double value;
        memcpy(&value, (const char *)display + replay_display_keys[i].offset, sizeof value);
        if (value == 0) continue;
        text_printf(out, " %s", replay_display_keys[i].name);
        add_number(out, value);
    }
    text_printf(out, "\n");
}

static void add_step(text *out, const replay_step *step, const string_list *buttons) {
    size_t start = out->count;
    text_printf(out, "%5" PRIu32 "%s", step->ticks, step->held ? "" : " -");
    for (size_t i = 0; i < buttons->count && i < PROJECT_MOST_BUTTONS; i++)
        if (step->held >> i & 1) add_word(out, buttons->items[i]);
    if (step->placed) {
        size_t width = string_width(out->items + start);
        text_printf(out, "%*s @", width < POSITION_COLUMN ? (int)(POSITION_COLUMN - width) : 0, "");
        add_number(out, replay_round(step->x));
        add_number(out, replay_round(step->y));
        if (step->room) text_printf(out, " room %" PRIu32, step->room);
    }
    text_printf(out, "\n");
}

void replay_format(const replay *recorded, text *out) {
    text_printf(out, "foothold replay %d\n", REPLAY_VERSION);
    add_named_line(out, "game", recorded->game);
    if (recorded->target) add_named_line(out, "target", recorded->target);
    add_named_line(out, "level", recorded->level);
    if (recorded->level_hash)
        text_printf(out, REPLAY_LEVEL_HASH "%016" PRIx64 "\n", recorded->level_hash);
    text_printf(out, "seed %" PRIu64 "\n", recorded->seed);
    for (size_t i = 0; i < recorded->params.count; i++) {
        text_printf(out, "param");
        add_word(out, recorded->params.items[i].name);
        add_number(out, recorded->params.items[i].value);
        text_printf(out, "\n");
    }
    if (recorded->display.hz != 0) add_display(out, &recorded->display);
    if (recorded->respawns) text_printf(out, "respawns\n");
    if (recorded->by_hand) text_printf(out, "by hand\n");
    text_printf(out, "inputs\n");
    for (size_t i = 0; i < recorded->steps.count; i++)
        add_step(out, &recorded->steps.items[i], &recorded->buttons);
    text_printf(out, "end %s %" PRIu64 "\n", replay_end_name(recorded->end),
                replay_ticks(recorded));
}

bool replay_write(const char *path, const replay *recorded, struct error *error) {
    text content = {0};
    replay_format(recorded, &content);
    replay again;
    bool ok = replay_parse(path, content.items, content.count, &again, error)
                  ? file_write(path, content.items, content.count, error)
                  : FAIL(error, "cannot write %s", error->message);
    replay_free(&again);
    LIST_FREE(&content);
    return ok;
}

bool replay_is_allowed(const replay *route, const input_set *set) {
    inputs moves = {0};
    replay_inputs(route, &moves);
    bool allowed = route->by_hand || input_set_allows(set, &moves);
    LIST_FREE(&moves);
    return allowed;
}

void replay_free(replay *recorded) {
    free(recorded->game);
    free(recorded->target);
    free(recorded->level);
    settings_free(&recorded->params);
    string_list_free(&recorded->buttons);
    LIST_FREE(&recorded->steps);
    *recorded = (replay){0};
}

bool replay_bind(replay *recorded, const char *path, const string_list *buttons,
                 struct error *error) {
    uint32_t masks[PROJECT_MOST_BUTTONS] = {0}; /* the new bit for each old one; 0 if it is gone */
    for (size_t i = 0; i < recorded->buttons.count && i < PROJECT_MOST_BUTTONS; i++) {
        int button = source_find_name(buttons, recorded->buttons.items[i]);
        if (button >= 0 && button < PROJECT_MOST_BUTTONS) masks[i] = 1u << button;
    }
    for (size_t s = 0; s < recorded->steps.count; s++) {
        const replay_step *step = &recorded->steps.items[s];
        for (size_t i = 0; i < recorded->buttons.count && i < PROJECT_MOST_BUTTONS; i++) {
            if (masks[i] || !(step->held >> i & 1)) continue;
            suggest_unknown(error, "button", recorded->buttons.items[i],
                            (const char *const *)buttons->items, buttons->count);
            return FAIL(error, "%s:%d: %s", path, step->line, error->message);
        }
    }
    for (size_t s = 0; s < recorded->steps.count; s++) {
        uint32_t held = 0;
        for (size_t i = 0; i < PROJECT_MOST_BUTTONS; i++)
            if (recorded->steps.items[s].held >> i & 1) held |= masks[i];
        recorded->steps.items[s].held = held;
    }
    string_list names = {0};
    string_list_append(&names, buttons);
    string_list_free(&recorded->buttons);
    recorded->buttons = names;
    return true;
}

uint64_t replay_ticks(const replay *run) {
    uint64_t ticks = 0;
    for (size_t i = 0; i < run->steps.count; i++) ticks += run->steps.items[i].ticks;
    return ticks;
}

void replay_inputs(const replay *recorded, inputs *out) {
    for (size_t i = 0; i < recorded->steps.count; i++)
        inputs_add(out, recorded->steps.items[i].held, recorded->steps.items[i].ticks);
}
