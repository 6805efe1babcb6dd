#include "play/overlay.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "play/font.h"

static const fh_color BAR = 0x161B29FF, PANEL = 0x161B29F0, CAP = 0x333C54FF, BRIGHT = 0xF2F5FAFF;
static const fh_color DIM = 0xA3ADC4FF, LIT = 0xFFC933FF, GOOD = 0x7BD88FFF, BAD = 0xFF7A7AFF;

static const double MARGIN = 14, TYPE = 15, CAP_H = 22, ROW = 27;

typedef struct hint {
    const char *key, *on_pad, *does;
} hint;

static const hint playing_hints[] = {
    {"P", "Start", "pause"}, {"R", "Back", "restart"}, {"Tab", NULL, "all keys"}, {0}};
static const hint watching_hints[] = {{"Space", "Start", "pause"}, {"← →", "← →", "step"},
                                      {"T", "A", "take over"},     {"R", "Back", "again"},
                                      {"Tab", NULL, "all keys"},   {0}};
static const hint all_hints[] = {{"P", NULL, "pause"},
                                 {", .", NULL, "a tick back, forward"},
                                 {"[ ]", NULL, "a second back, forward"},
                                 {"Home End", NULL, "the run's ends"},
                                 {"T", NULL, "take over a replay"},
                                 {"R", NULL, "restart"},
                                 {"PgUp PgDn", NULL, "other levels"},
                                 {"F11", NULL, "full screen"},
                                 {"Esc", NULL, "quit"},
                                 {0}};

/* Without a canvas, these only measure. Those that return a number return the next free x. */
static double write_words(fh_canvas *canvas, double x, double middle, const char *words,
                          fh_color color) {
    if (canvas) fh_draw_text(canvas, x, round(middle - TYPE * 0.45), TYPE, words, color);
    return x + font_width(words) * TYPE;
}

/* The color must be opaque. */
static void draw_rounded(fh_canvas *canvas, fh_box box, double radius, fh_color color) {
    double side = 2 * radius;
    fh_draw_rect(canvas, (fh_box){box.x + radius, box.y, box.w - side, box.h}, color);
    fh_draw_rect(canvas, (fh_box){box.x, box.y + radius, box.w, box.h - side}, color);
    for (int corner = 0; corner < 4; corner++)
        fh_draw_ellipse(canvas,
                        (fh_box){box.x + (corner & 1 ? box.w - side : 0),
                                 box.y + (corner & 2 ? box.h - side : 0), side, side},
                        color);
}

static double draw_cap(fh_canvas *canvas, double x, double middle, const char *name, bool lit) {
    double inside = font_width(name) * TYPE, width = round(fmax(inside + 12, CAP_H));
    if (!canvas) return x + width + 4;
    draw_rounded(canvas, (fh_box){round(x), round(middle - CAP_H / 2), width, CAP_H}, 5,
                 lit ? LIT : CAP);
    write_words(canvas, round(x) + (width - inside) / 2, middle, name, lit ? BAR : BRIGHT);
    return x + width + 4;
}

static double draw_hints(const playback *shown, fh_canvas *canvas, double x, double middle,
                         const hint *hints) {
    for (; hints->key; hints++) {
        bool on_pad = shown->window.has_pad && hints->on_pad;
        x = draw_cap(canvas, x, middle, on_pad ? hints->on_pad : hints->key, false);
        x = write_words(canvas, x + 1, middle, hints->does, DIM) + (hints[1].key ? 14 : 0);
    }
    return x;
}

static double draw_keys(const playback *shown, fh_canvas *canvas, double x, double middle,
                        size_t button, bool on_pad, size_t most) {
    string_list names = bindings_names(&shown->bound, button, on_pad);
    for (size_t i = 0; i < names.count && i < most; i++)
        x = draw_cap(canvas, x, middle, names.items[i], shown->held >> button & 1);
    string_list_free(&names);
    return x;
}

/* The buttons of the tick that is shown. */
static uint32_t last_held(const playback *shown) {
    uint32_t left = shown->runner.at.tick;
    for (size_t i = 0; left > 0 && i < shown->tape.count; i++) {
        if (left <= shown->tape.items[i].ticks) return shown->tape.items[i].held;
        left -= shown->tape.items[i].ticks;
    }
    return 0;
}

static double draw_button(const playback *shown, fh_canvas *canvas, double x, double middle,
                          size_t button) {
    const char *name = shown->options.session->game.buttons.items[button];
    if (shown->watching) return draw_cap(canvas, x, middle, name, last_held(shown) >> button & 1);
    x = draw_keys(shown, canvas, x, middle, button, shown->window.has_pad, 1);
    return write_words(canvas, x + 1, middle, name, BRIGHT) + 14;
}

static const char *state_name(const playback *shown) {
    if (shown->runner.trouble) return "stopped";
    if (playback_is_over(shown)) return shown->runner.at.status == FH_WON ? "won" : "dead";
    if (shown->waiting) return "yours";
    if (shown->paused) return "paused";
    return shown->watching ? "watching" : "playing";
}

static fh_box track_of(const window_state *window) {
    return (fh_box){MARGIN + 78, window->height - SCENE_BAR + 14, window->width - 2 * MARGIN - 268,
                    4};
}

bool overlay_is_on_track(const window_state *window) {
    return fabs(window->mouse_y - track_of(window).y) < 14;
}

double overlay_track_share(const window_state *window) {
    return (window->mouse_x - track_of(window).x) / track_of(window).w;
}

static void draw_progress(const playback *shown, fh_canvas *canvas) {
    fh_box track = track_of(&shown->window), done = track;
    uint32_t tick = shown->runner.at.tick;
    double middle = track.y + track.h / 2;
    bool live = !shown->watching && !shown->paused && !playback_is_over(shown);
    done.w *= shown->length ? (double)tick / shown->length : 0;
    write_words(canvas, MARGIN, middle, state_name(shown), live ? DIM : LIT);
    fh_draw_rect(canvas, track, CAP);
    if (!live) {
        fh_draw_rect(canvas, done, LIT);
        fh_draw_ellipse(canvas, (fh_box){done.x + done.w - 6, middle - 6, 12, 12}, LIT);
    }
    double seconds = tick / shown->options.session->game.traits.tick_hz;
    char *count =
        live ? string_format("%s%.1f s", shown->options.record ? "rec  " : "", seconds)
             : string_format("%.2f s   %" PRIu32 " / %" PRIu32, seconds, tick, shown->length);
    write_words(canvas, shown->window.width - MARGIN - font_width(count) * TYPE, middle, count,
                DIM);
    free(count);
}

/* In a narrow window the hints give way to the buttons, all but the last, which leads to the rest.
 */
static void draw_bar(const playback *shown, fh_canvas *canvas) {
    double width = shown->window.width, top = shown->window.height - SCENE_BAR, middle = top + 44;
    size_t buttons = shown->options.session->game.buttons.count;
    fh_draw_rect(canvas, (fh_box){0, top, width, SCENE_BAR}, BAR);
    draw_progress(shown, canvas);
    double x = MARGIN;
    for (size_t i = 0; i < buttons; i++) x = draw_button(shown, NULL, x, middle, i);
    const hint *hints = shown->watching ? watching_hints : playing_hints;
    while (hints[1].key && draw_hints(shown, NULL, x + MARGIN, middle, hints) > width - MARGIN)
        hints++;
    double hints_x = width - MARGIN - draw_hints(shown, NULL, 0, middle, hints);
    draw_hints(shown, canvas, hints_x, middle, hints);
    x = MARGIN;
    for (size_t i = 0; i < buttons && draw_button(shown, NULL, x, middle, i) < hints_x; i++)
        x = draw_button(shown, canvas, x, middle, i);
}

/* Breaks `words` at spaces into lines no wider than `width`. */
static string_list wrap(const char *words, double width) {
    string_list lines = {0};
    text line = {0};
    while (*words) {
        size_t length = strcspn(words, " \n"), before = line.count;
        text_printf(&line, "%s%.*s", before ? " " : "", (int)length, words);
        bool spills = before && font_width(line.items) * TYPE > width;
        if (spills) line.items[before] = '\0';
        if (spills || words[length] != ' ' || !words[length + 1])
            LIST_PUSH(&lines, text_take(&line));
        if (!spills) words += length + (words[length] != '\0');
    }
    LIST_FREE(&line);
    return lines;
}

/* A card above the bar, with a line of hints if there are any. */
static void draw_card(const playback *shown, fh_canvas *canvas, const char *words, fh_color color,
                      const hint *hints) {
    enum { MOST_LINES = 8, LINE = 21, PADDING = 16 };
    string_list lines = wrap(words, fmin(shown->window.width - 4 * PADDING, 760));
    size_t count = lines.count < MOST_LINES ? lines.count : MOST_LINES;
    double hints_w = draw_hints(shown, NULL, 0, 0, hints), width = hints_w;
    for (size_t i = 0; i < count; i++) width = fmax(width, font_width(lines.items[i]) * TYPE);
    double height = (double)count * LINE + (hints->key ? 32 : 0) + 22;
    double centre = shown->window.width / 2, top = shown->window.height - SCENE_BAR - 18 - height;
    draw_rounded(
        canvas,
        (fh_box){round(centre - width / 2 - PADDING), top, round(width + 2 * PADDING), height}, 10,
        BAR);
    for (size_t i = 0; i < count; i++)
        write_words(canvas, centre - font_width(lines.items[i]) * TYPE / 2,
                    top + 22 + (double)i * LINE, lines.items[i], color);
    draw_hints(shown, canvas, centre - hints_w / 2, top + height - 23, hints);
    string_list_free(&lines);
}

static void draw_ending(const playback *shown, fh_canvas *canvas) {
    const runner *ran = &shown->runner;
    bool won = ran->at.status == FH_WON, last = shown->level + 1 == shown->options.levels.count;
    double seconds = ran->at.tick / shown->options.session->game.traits.tick_hz;
    hint hints[] = {{"Enter", "Start", "try again"}, {"[", NULL, "go back a second"}, {0}};
    if (won) {
        hints[0].does = last ? "start over" : "next level";
        hints[1] = (hint){"R", "Back", "play it again"};
    }
    if (shown->watching) hints[0] = (hint){"R", "Back", "watch again"};
    if (shown->watching) hints[1] = (hint){"PgDn", NULL, "play the next level"};
    text words = {0};
    if (ran->trouble) {
        text_printf(&words, "On tick %" PRIu32 ", %s", ran->at.tick, ran->trouble);
        if (shown->crash_file) text_printf(&words, "\nThe run is in %s", shown->crash_file);
    } else {
        bool all = last && shown->level > 0;
        text_printf(&words, won ? "%s finished in %.2f s" : "%s after %.2f s",
                    won ? (all ? "Last level" : "Level") : "Dead", seconds);
    }
    draw_card(shown, canvas, words.items, won ? GOOD : BAD, hints);
    LIST_FREE(&words);
}

static void draw_help(const playback *shown, fh_canvas *canvas) {
    const string_list *buttons = &shown->options.session->game.buttons;
    double height = shown->window.height - SCENE_BAR;
    size_t rows = (size_t)fmax((height - 2 * MARGIN) / ROW, 1), own = COUNT_OF(all_hints) - 1;
    size_t columns = buttons->count ? (buttons->count + rows - 1) / rows : 0;
    size_t tallest =
        (size_t)fmin((double)rows, (double)(buttons->count > own ? buttons->count : own));
    double column_w = fmin((shown->window.width - 2 * MARGIN) / (double)(columns + 1), 380);
    double left = (shown->window.width - column_w * (double)(columns + 1)) / 2;
    double top = (height - (double)(tallest - 1) * ROW) / 2;
    fh_draw_rect(canvas, (fh_box){0, 0, shown->window.width, height}, PANEL);
    for (size_t i = 0; i < buttons->count; i++) {
        size_t column = i / rows;
        double x = left + (double)column * column_w, y = top + (double)(i % rows) * ROW;
        x = fmax(write_words(canvas, x, y, buttons->items[i], BRIGHT) + 10, x + column_w / 5);
        x = draw_keys(shown, canvas, x, y, i, false, 4);
        if (column_w < 330 || draw_keys(shown, NULL, x, y, i, true, 1) == x) continue;
        draw_keys(shown, canvas, write_words(canvas, x + 6, y, "pad", DIM) + 6, y, i, true, 1);
    }
    for (size_t i = 0; i < own && i < rows; i++)
        draw_hints(shown, canvas, left + (double)columns * column_w, top + (double)i * ROW,
                   (const hint[]){all_hints[i], {0}});
}

void overlay_draw(const playback *shown, fh_canvas *canvas) {
    static const hint no_hints[] = {{0}}, waiting_hints[] = {{"P", "Start", "let it run"}, {0}};
    fh_draw_camera(canvas, (fh_box){0, 0, shown->window.width, shown->window.height}, 0);
    draw_bar(shown, canvas);
    if (shown->helping) {
        draw_help(shown, canvas);
    } else if (playback_is_over(shown)) {
        draw_ending(shown, canvas);
    } else if (shown->waiting) {
        draw_card(shown, canvas, "Yours: press a button to play on", LIT, waiting_hints);
    } else if (shown->watching && shown->options.notice) {
        draw_card(shown, canvas, shown->options.notice, LIT, no_hints);
    }
}

char *overlay_title(const playback *shown) {
    text title = {0};
    text_printf(&title, "%s: %s, %s", shown->options.session->game.name, shown->runner.wanted.level,
                state_name(shown));
    if (shown->paused || playback_is_over(shown))
        text_printf(&title, " on tick %" PRIu32, shown->runner.at.tick);
    char *printable = string_printable(title.items);
    LIST_FREE(&title);
    return printable;
}
