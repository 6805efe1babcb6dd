#include "play/overlay.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static const fh_color BAR = 0x161B29FF, PANEL = 0x161B29F0, KEYCAP = 0x333C54FF, DIM = 0xA3ADC4FF;
static const fh_color BRIGHT = 0xF2F5FAFF, LIT = 0xFFC933FF, GOOD = 0x7BD88FFF, BAD = 0xFF7A7AFF;

static const double MARGIN = 14, GAP = 5, TEXT_H = 17;
static const double KEYCAP_H = 22, KEYCAP_PADDING = 6, KEYCAP_RADIUS = 5;
/* The bar's two rows, from its top, and the room for text on either side of the slider. */
static const double SLIDER_Y = 16, KEYS_Y = 44, STATE_W = 84, CLOCK_W = 190;
static const double SLIDER_H = 4, KNOB = 12;
static const double CARD_MOST_W = 760, CARD_PADDING = 16, CARD_RADIUS = 10, CARD_LINE_H = 21;
/* A column of the list of keys has the pad's buttons too only if it is wide enough. */
static const double HELP_ROW_H = 27, HELP_MOST_COLUMN_W = 380, HELP_PAD_COLUMN_W = 330;
enum { CARD_MOST_LINES = 8, HELP_MOST_KEYS = 4 };

/* A list of these ends with a zeroed one. */
typedef struct hint {
    const char *key, *on_pad, *action;
} hint;

static const hint playing_hints[] = {
    {"P", "Start", "pause"}, {"R", "Back", "restart"}, {"Tab", NULL, "all keys"}, {0}};
static const hint watching_hints[] = {{"Space", "Start", "pause"}, {"← →", "← →", "step"},
                                      {"T", "A", "take over"},     {"R", "Back", "again"},
                                      {"Tab", NULL, "all keys"},   {0}};
static const hint help_hints[] = {{"P", NULL, "pause"},
                                  {", .", NULL, "a tick back, forward"},
                                  {"[ ]", NULL, "a second back, forward"},
                                  {"Home End", NULL, "first, last tick"},
                                  {"- =", NULL, "slower, faster"},
                                  {"T", NULL, "take over a replay"},
                                  {"R", NULL, "restart"},
                                  {"PgUp PgDn", NULL, "other levels"},
                                  {"F11", NULL, "full screen"},
                                  {"Esc", NULL, "quit"}};

const char *overlay_state_name(play_state state) {
    static const char *const names[] = {"playing", "watching", "paused", "your turn",
                                        "won",     "dead",     "stopped"};
    return names[state];
}

/* A copy that draws nothing. Functions that take an x and the y of a row's middle return the next
 * free x, so on this copy they measure. */
static overlay measuring(const overlay *self) {
    overlay copy = *self;
    copy.canvas = NULL;
    return copy;
}

static double width_of(const overlay *self, const char *string) {
    return self->text_width(self->font, string, TEXT_H);
}

static double draw_text(const overlay *self, double x, double y, const char *string,
                        fh_color color) {
    if (self->canvas) fh_draw_text(self->canvas, x, y - TEXT_H / 2, TEXT_H, string, color);
    return x + width_of(self, string);
}

/* The color must be opaque. */
static void draw_rounded(fh_canvas *canvas, fh_box box, double radius, fh_color color) {
    double side = 2 * radius;
    fh_draw_rect(canvas, (fh_box){box.x + radius, box.y, box.w - side, box.h}, color);
    fh_draw_rect(canvas, (fh_box){box.x, box.y + radius, box.w, box.h - side}, color);
    for (int corner = 0; corner < 4; corner++) {
        double x = corner & 1 ? box.w - side : 0, y = corner & 2 ? box.h - side : 0;
        fh_draw_ellipse(canvas, (fh_box){box.x + x, box.y + y, side, side}, color);
    }
}

static double draw_keycap(const overlay *self, double x, double y, const char *name, bool lit) {
    double inside = width_of(self, name);
    fh_box cap = {round(x), round(y - KEYCAP_H / 2),
                  round(fmax(inside + 2 * KEYCAP_PADDING, KEYCAP_H)), KEYCAP_H};
    if (self->canvas) draw_rounded(self->canvas, cap, KEYCAP_RADIUS, lit ? LIT : KEYCAP);
    draw_text(self, cap.x + (cap.w - inside) / 2, y, name, lit ? BAR : BRIGHT);
    return x + cap.w + GAP;
}

static double draw_hints(const overlay *self, double x, double y, const hint *hints) {
    for (; hints->key; hints++) {
        bool on_pad = self->window.has_pad && hints->on_pad;
        x = draw_keycap(self, x, y, on_pad ? hints->on_pad : hints->key, false);
        x = draw_text(self, x, y, hints->action, DIM) + (hints[1].key ? MARGIN : 0);
    }
    return x;
}

static double draw_keys(const overlay *self, double x, double y, size_t button, bool on_pad,
                        size_t most) {
    const play_status *status = &self->shown->status;
    string_list names = bindings_names(&status->bound, button, on_pad);
    for (size_t i = 0; i < names.count && i < most; i++)
        x = draw_keycap(self, x, y, names.items[i], status->held >> button & 1);
    string_list_free(&names);
    return x;
}

static double draw_button(const overlay *self, double x, double y, size_t button) {
    const play_status *status = &self->shown->status;
    const char *name = self->shown->buttons.items[button];
    if (status->watching) return draw_keycap(self, x, y, name, status->held >> button & 1);
    x = draw_keys(self, x, y, button, self->window.has_pad, 1);
    return draw_text(self, x, y, name, BRIGHT) + MARGIN;
}

static fh_box slider_of(const window_state *window) {
    return (fh_box){MARGIN + STATE_W, window->height - OVERLAY_BAR_H + SLIDER_Y - SLIDER_H / 2,
                    window->width - 2 * MARGIN - STATE_W - CLOCK_W, SLIDER_H};
}

bool overlay_is_on_slider(const window_state *window) {
    return fabs(window->mouse.y - slider_of(window).y) < MARGIN;
}

double overlay_slider_fraction(const window_state *window) {
    return (window->mouse.x - slider_of(window).x) / slider_of(window).w;
}

static void draw_bar(const overlay *self) {
    const play_status *status = &self->shown->status;
    double top = self->window.height - OVERLAY_BAR_H, right = self->window.width - MARGIN;
    fh_draw_rect(self->canvas, (fh_box){0, top, self->window.width, OVERLAY_BAR_H}, BAR);

    bool live = status->state == PLAY_PLAYING;
    double y = top + SLIDER_Y, seconds = status->tick / status->tick_hz;
    fh_box slider = slider_of(&self->window);
    draw_text(self, MARGIN, y, overlay_state_name(status->state), live ? DIM : LIT);
    fh_draw_rect(self->canvas, slider, KEYCAP);
    if (!live) {
        slider.w *= status->length ? (double)status->tick / status->length : 0;
        fh_box knob = {slider.x + slider.w - KNOB / 2, y - KNOB / 2, KNOB, KNOB};
        fh_draw_rect(self->canvas, slider, LIT);
        fh_draw_ellipse(self->canvas, knob, LIT);
    }
    char *clock = live ? string_format("%s%.1f s", status->recording ? "rec  " : "", seconds)
                       : string_format("%.2f s   %" PRIu32 " / %" PRIu32, seconds, status->tick,
                                       status->length);
    draw_text(self, right - width_of(self, clock), y, clock, DIM);
    free(clock);

    /* In a narrow window, hints are dropped to make room for the buttons. The last (Tab) stays. */
    overlay measure = measuring(self);
    size_t buttons = self->shown->buttons.count;
    double x = MARGIN;
    y = top + KEYS_Y;
    for (size_t i = 0; i < buttons; i++) x = draw_button(&measure, x, y, i);
    const hint *hints = status->watching ? watching_hints : playing_hints;
    while (hints[1].key && draw_hints(&measure, x + MARGIN, y, hints) > right) hints++;
    double hints_x = right - draw_hints(&measure, 0, y, hints);
    draw_hints(self, hints_x, y, hints);
    x = MARGIN;
    for (size_t i = 0; i < buttons && draw_button(&measure, x, y, i) < hints_x; i++)
        x = draw_button(self, x, y, i);
}

/* Breaks `words` at spaces into lines no wider than `width`, as many as a card holds. */
static string_list wrap(const overlay *self, const char *words, double width) {
    string_list lines = {0};
    text line = {0};
    while (*words && lines.count < CARD_MOST_LINES) {
        size_t length = strcspn(words, " \n"), before = line.count;
        text_printf(&line, "%s%.*s", before ? " " : "", (int)length, words);
        bool overflows = before && width_of(self, line.items) > width;
        if (overflows) line.items[before] = '\0';
        if (overflows || words[length] != ' ' || !words[length + 1])
            LIST_PUSH(&lines, text_take(&line));
        if (!overflows) words += length + (words[length] != '\0');
    }
    LIST_FREE(&line);
    return lines;
}

/* The scene's message, on a card above the bar, with the keys that lead on from it. */
static void draw_message(const overlay *self) {
    const play_status *status = &self->shown->status;
    fh_color color = status->state < PLAY_WON ? LIT : BAD;
    hint hints[3] = {0};
    if (status->state == PLAY_WON) color = GOOD;
    if (status->state == PLAY_WAITING) {
        hints[0] = (hint){"P", "Start", "let it run"};
    } else if (status->state >= PLAY_WON && status->watching) {
        hints[0] = (hint){"R", "Back", "watch again"};
        hints[1] = (hint){"PgDn", NULL, "play the next level"};
    } else if (status->state == PLAY_WON) {
        hints[0] = (hint){"Enter", "Start", status->on_last_level ? "start over" : "next level"};
        hints[1] = (hint){"R", "Back", "play it again"};
    } else if (status->state > PLAY_WON) {
        hints[0] = (hint){"Enter", "Start", "try again"};
        hints[1] = (hint){"[", NULL, "go back a second"};
    }

    overlay measure = measuring(self);
    string_list lines =
        wrap(self, self->shown->message, fmin(self->window.width - 4 * CARD_PADDING, CARD_MOST_W));
    double hints_w = draw_hints(&measure, 0, 0, hints), width = hints_w;
    for (size_t i = 0; i < lines.count; i++) width = fmax(width, width_of(self, lines.items[i]));
    double centre = self->window.width / 2,
           bottom = self->window.height - OVERLAY_BAR_H - CARD_PADDING;
    double height = (double)(lines.count + 1) * CARD_LINE_H + (hints->key ? KEYCAP_H + 2 * GAP : 0);
    fh_box card = {round(centre - width / 2 - CARD_PADDING), bottom - height,
                   round(width + 2 * CARD_PADDING), height};
    draw_rounded(self->canvas, card, CARD_RADIUS, BAR);
    for (size_t i = 0; i < lines.count; i++)
        draw_text(self, centre - width_of(self, lines.items[i]) / 2,
                  card.y + (double)(i + 1) * CARD_LINE_H, lines.items[i], color);
    draw_hints(self, centre - hints_w / 2, bottom - KEYCAP_H, hints);
    string_list_free(&lines);
}

/* The game's buttons, in as many columns as they need, and then a column of the window's keys. */
static void draw_help(const overlay *self) {
    const string_list *buttons = &self->shown->buttons;
    overlay measure = measuring(self);
    double width = self->window.width, height = self->window.height - OVERLAY_BAR_H;
    size_t rows = (size_t)fmax((height - 2 * MARGIN) / HELP_ROW_H, 1), own = COUNT_OF(help_hints);
    size_t columns = (buttons->count + rows - 1) / rows;
    double tallest = fmin((double)rows, fmax((double)buttons->count, (double)own));
    double column_w = fmin((width - 2 * MARGIN) / (double)(columns + 1), HELP_MOST_COLUMN_W);
    double left = (width - column_w * (double)(columns + 1)) / 2;
    double top = (height - (tallest - 1) * HELP_ROW_H) / 2;
    fh_draw_rect(self->canvas, (fh_box){0, 0, width, height}, PANEL);
    for (size_t i = 0; i < buttons->count; i++) {
        size_t column = i / rows;
        double x = left + (double)column * column_w, y = top + (double)(i % rows) * HELP_ROW_H;
        x = fmax(draw_text(self, x, y, buttons->items[i], BRIGHT) + 2 * GAP, x + column_w / 5);
        x = draw_keys(self, x, y, i, false, HELP_MOST_KEYS);
        if (column_w >= HELP_PAD_COLUMN_W && draw_keys(&measure, x, y, i, true, 1) > x)
            draw_keys(self, draw_text(self, x + GAP, y, "pad", DIM) + GAP, y, i, true, 1);
    }
    for (size_t i = 0; i < own && i < rows; i++)
        draw_hints(self, left + (double)columns * column_w, top + (double)i * HELP_ROW_H,
                   (const hint[]){help_hints[i], {0}});
}

void overlay_draw(const overlay *self) {
    fh_draw_camera(self->canvas, (fh_box){0, 0, self->window.width, self->window.height}, 0);
    draw_bar(self);
    if (self->shown->status.shows_help)
        draw_help(self);
    else if (*self->shown->message)
        draw_message(self);
}
