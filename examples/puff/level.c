#include "level.h"

#include <foothold/tiled.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char *const CLASSES[] = {
    [GROUND] = "ground", [PLANK] = "plank", [THORNS] = "thorns", [DOOR] = "door", [KEY] = "key"};

static const char *add_coin(level *stage, const fh_tiled_object *object) {
    if (stage->coin_count == MAX_COINS) return "the level has too many coins";
    coin *added = &stage->coins[stage->coin_count++];
    snprintf(added->name, sizeof added->name, "coin %d", object->id);
    added->box = object->box;
    return NULL;
}

static const char *add_object(level *stage, const fh_tiled_object *object) {
    bool start = strcmp(object->class_name, "start") == 0;
    if (object->shape != FH_TILED_RECTANGLE || object->rotation != 0 || !(object->box.w > 0) ||
        !(object->box.h > 0))
        return "an object must be an upright rectangle";
    if (start || strcmp(object->class_name, "flag") == 0) {
        *(start ? &stage->start : &stage->flag) = object->box;
        return NULL;
    }
    if (strcmp(object->class_name, "coin") == 0) return add_coin(stage, object);
    for (piece_kind kind = GROUND; kind <= KEY; kind++) {
        if (strcmp(object->class_name, CLASSES[kind]) != 0) continue;
        if (stage->piece_count == MAX_PIECES) return "the level has too many objects";
        stage->pieces[stage->piece_count++] =
            (piece){kind, object->box, fh_tiled_number(object->properties, "dx", 0),
                    fh_tiled_number(object->properties, "dy", 0)};
        return NULL;
    }
    return "an object's class must be ground, plank, thorns, door, key, coin, start or flag";
}

static const char *set_period(level *stage, double seconds) {
    if (!(seconds >= 1 && seconds <= 600)) return "the period must be from 1 to 600 seconds";
    stage->period = 1;
    for (size_t i = 0; i < stage->piece_count; i++)
        if (piece_moves(&stage->pieces[i])) stage->period = (uint32_t)(seconds * TICK_HZ + 0.5);
    return NULL;
}

/* The most that any piece can carry or push the hero sideways in a tick. */
static double longest_carry(const level *stage) {
    double longest = 0;
    for (size_t i = 0; i < stage->piece_count; i++) {
        const piece *part = &stage->pieces[i];
        uint32_t midway = stage->period / 4;
        double step = piece_box(stage, part, midway + 1).x - piece_box(stage, part, midway).x;
        longest = fmax(longest, fabs(step));
    }
    return longest;
}

static const char *fill_columns(level *stage, double width, double stride) {
    if (!(stage->width > 0 && stage->width < MAX_COLUMNS * COLUMN_WIDTH))
        return "the level is too wide";
    double slack = fabs(stride) + longest_carry(stage) + 1;
    for (size_t i = 0; i < stage->piece_count; i++) {
        const piece *part = &stage->pieces[i];
        double left = part->box.x + fmin(part->dx, 0) - width - slack;
        double right = part->box.x + fmax(part->dx, 0) + part->box.w + slack;
        for (int at = 0; at < MAX_COLUMNS; at++) {
            column *strip = &stage->columns[at];
            if ((at + 1) * COLUMN_WIDTH < left || at * COLUMN_WIDTH > right) continue;
            if (strip->count == MAX_NEARBY) return "too many objects are within a tick's reach";
            strip->pieces[strip->count++] = (uint8_t)i;
        }
    }
    return NULL;
}

/* Returns NULL, or what is wrong and in `line` where. */
static const char *read_map(level *stage, const fh_tiled_map *map, int *line) {
    memset(stage, 0, sizeof *stage);
    snprintf(stage->title, sizeof stage->title, "%s", fh_tiled_text(map->properties, "title", ""));
    stage->width = map->bounds.w;
    stage->height = map->bounds.h;
    for (size_t i = 0; i < map->object_count; i++) {
        const char *problem = add_object(stage, &map->objects[i]);
        if (!problem) continue;
        *line = map->objects[i].line;
        return problem;
    }
    if (stage->start.w == 0) return "the level has no start";
    if (stage->flag.w == 0) return "the level has no flag";
    return set_period(stage, fh_tiled_number(map->properties, "period", 6));
}

const char *level_load(level *stage, const char *path, double width, double stride) {
    static fh_tiled_error error;
    const fh_tiled_map *map = fh_tiled_load(path, &error);
    if (!map) return error.message;
    int line = 1;
    const char *problem = read_map(stage, map, &line);
    fh_tiled_free(map);
    if (!problem) problem = fill_columns(stage, width, stride);
    if (!problem) return NULL;
    snprintf(error.message, sizeof error.message, "%s:%d: %s", path, line, problem);
    return error.message;
}
