#include "target/engine/told.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/hash.h"
#include "target/engine/tell.h"

static void pad(const double *numbers, size_t count, double *out, size_t wanted) {
    for (size_t i = 0; i < wanted; i++) out[i] = i < count ? numbers[i] : 0;
}

static uint64_t whole_number(double number) {
    return fabs(number) < 0x1p63 ? (uint64_t)(int64_t)number : 0;
}

/* The game keeps its own variable, so this is a copy that only describes it. */
static fh_param describe_param(const char *name, double value, fh_param_type type) {
    if (type == FH_PARAM_INT && !(fabs(value) <= INT_MAX)) type = FH_PARAM_DOUBLE;
    union {
        double wide;
        float narrow;
        int whole;
        bool truth;
    } copy = {value};
    if (type == FH_PARAM_FLOAT) copy.narrow = (float)value;
    if (type == FH_PARAM_INT) copy.whole = (int)value;
    if (type == FH_PARAM_BOOL) copy.truth = value != 0;
    return (fh_param){string_copy(name), memory_copy(&copy, sizeof copy), type};
}

bool told_describe(told_game *self, const char *verb, const double *numbers, size_t count,
                   const char *words) {
    double told[GAME_NUMBERS];
    pad(numbers, count, told, GAME_NUMBERS);
    if (strcmp(verb, "game") == 0) {
        self->game.name = string_copy(words);
        self->game.tick_hz = told[GAME_TICK_HZ] != 0 ? told[GAME_TICK_HZ] : 60;
        self->game.y_up = told[GAME_Y_UP] != 0;
        self->has_key = told[GAME_HAS_KEY] != 0;
        self->has_frame = told[GAME_HAS_FRAME] != 0;
        self->has_draw = told[GAME_HAS_DRAW] != 0;
        self->has_targets = told[GAME_HAS_TARGETS] != 0;
        self->ignores_level = told[GAME_IGNORES_LEVEL] != 0;
        self->ignores_display = told[GAME_IGNORES_DISPLAY] != 0;
        self->draws_a_frame = told[GAME_DRAWS_A_FRAME] != 0;
    } else if (strcmp(verb, "button") == 0) {
        string_list_add(&self->buttons, words);
    } else if (strcmp(verb, "level") == 0) {
        string_list_add(&self->levels, words);
    } else if (strcmp(verb, "param") == 0) {
        LIST_PUSH(&self->params, describe_param(words, told[0], (fh_param_type)told[1]));
    } else {
        return false;
    }
    return true;
}

void told_finish(told_game *self) {
    if (!self->levels.count) string_list_add(&self->levels, "game");
    LIST_PUSH(&self->buttons, NULL);
    LIST_PUSH(&self->levels, NULL);
    LIST_PUSH(&self->params, (fh_param){0});
    self->game.buttons = (const char *const *)self->buttons.items;
    self->game.levels = (const char *const *)self->levels.items;
    self->game.params = self->params.items;
}

static fh_box box_at(const double *numbers) {
    return (fh_box){numbers[0], numbers[1], numbers[2], numbers[3]};
}

fh_view told_view(const double *numbers, size_t count, const char *mode) {
    double told[VIEW_NUMBERS];
    pad(numbers, count, told, VIEW_NUMBERS);
    fh_view view;
    memset(&view, 0, sizeof view); /* its padding is in snapshots too */
    view.status = (fh_status)whole_number(told[VIEW_STATUS]);
    view.player = box_at(told + VIEW_PLAYER);
    view.grounded = told[VIEW_GROUNDED] != 0;
    view.vx = told[VIEW_VX];
    view.vy = told[VIEW_VY];
    view.mode = told_facts(mode);
    view.room = (uint32_t)whole_number(told[VIEW_ROOM]);
    view.resource = told[VIEW_RESOURCE];
    view.bounds = box_at(told + VIEW_BOUNDS);
    view.goal = box_at(told + VIEW_GOAL);
    view.ticks = whole_number(told[VIEW_TICKS]);
    return view;
}

fh_target told_target(const double *numbers, size_t count) {
    double told[TARGET_NUMBERS];
    pad(numbers, count, told, TARGET_NUMBERS);
    return (fh_target){.box = box_at(told + TARGET_BOX), .taken = told[TARGET_TAKEN] != 0};
}

uint64_t told_facts(const char *words) {
    enum { MOST_DIGITS = 19 };
    size_t length = strlen(words);
    bool is_number = length <= MOST_DIGITS && strspn(words, "0123456789") == length;
    return is_number ? strtoull(words, NULL, 10) : hash_bytes(words, length);
}

void told_shapes(const double *numbers, size_t count, const char *words, fh_canvas *canvas) {
    for (; count >= SHAPE_NUMBERS; numbers += SHAPE_NUMBERS, count -= SHAPE_NUMBERS) {
        fh_shape shape = {.kind = (fh_shape_kind)whole_number(numbers[0]),
                          .color = (fh_color)whole_number(numbers[1])};
        memcpy(shape.numbers, numbers + 2, sizeof shape.numbers);
        if (shape.kind == FH_SHAPE_TEXT) shape.text = words;
        canvas->add(canvas, &shape);
    }
}
