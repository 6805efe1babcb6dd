#include "checks/reach/gap_words.h"

#include <math.h>
#include <string.h>

#include "result/json.h"

static const char *const edge_words[] = {[EDGE_NONE] = "the last ledge reached is at",
                                         [EDGE_DROP] = "the last ledge reached ends at",
                                         [EDGE_WALL] = "the way ends at a wall at",
                                         [EDGE_HAZARD] = "the way ends at a hazard at"};

/* Whether a length is more than nothing, once rounded for a message. */
static bool shows(double length) {
    return length >= 0.005;
}

static void note_attempt(const gap *named, const char *unit, struct result *result) {
    char *end = position_describe(
        (position){true, named->attempt_x, named->attempt_y, named->attempt_room});
    text line = {0};
    text_printf(&line, "the best attempt ");
    if (shows(named->attempt_rise))
        text_printf(&line, "rises %s %s, ", number_rounded(named->attempt_rise).digits, unit);
    if (named->edge != EDGE_NONE && shows(named->attempt_past))
        text_printf(&line, "gets %s %s past that point%s, ",
                    number_rounded(named->attempt_past).digits, unit,
                    named->edge == EDGE_DROP ? " at ledge height" : "");
    text_printf(&line, "%s%s at %s", strchr(line.items, ',') ? "and " : "",
                named->attempt_dies ? "dies" : "ends", end);
    LIST_PUSH(&result->notes, text_take(&line));
    free(end);
}

static void note_aim(const level_context *level, const gap *named, struct result *result) {
    if (named->guide == GUIDE_DISTANCE) {
        result_note(result, "this is the farthest from the start that the player gets; view.goal "
                            "would say which way the level goes");
        return;
    }
    const char *unit = level->project->unit;
    double across = named->aim_x - named->x;
    double up = level->game->traits.y_up ? named->aim_y - named->y : named->y - named->aim_y;
    text line = {0};
    text_printf(&line, "%s",
                named->guide == GUIDE_GOAL ? "this is the nearest ground to the goal, which is "
                                           : "the saved route went on from here, to a point ");
    bool sideways = shows(fabs(across)), vertical = shows(fabs(up));
    if (sideways)
        text_printf(&line, "%s %s to the %s%s", number_rounded(fabs(across)).digits, unit,
                    across < 0 ? "left" : "right", vertical ? " and " : "");
    if (vertical)
        text_printf(&line, "%s %s %s", number_rounded(fabs(up)).digits, unit,
                    up < 0 ? "lower" : "higher");
    if (!sideways && !vertical) text_printf(&line, "right there");
    LIST_PUSH(&result->notes, text_take(&line));
}

static json_t *json_of_gap(const gap *named) {
    static const char *const edges[] = {"none", "drop", "wall", "hazard"};
    static const char *const guides[] = {"distance", "goal", "route"};
    json_t *object =
        json_pack("{ss ss ss}", "edge", edges[named->edge], "direction",
                  named->direction < 0 ? "left" : "right", "guide", guides[named->guide]);
    if (named->rise_here >= 0)
        json_object_set_new(object, "rise", json_of_figure(named->rise_here));
    if (named->rise_elsewhere > 0)
        json_object_set_new(object, "rise_elsewhere", json_of_figure(named->rise_elsewhere));
    if (named->attempted)
        json_object_set_new(object, "attempt_past", json_of_figure(named->attempt_past));
    return object;
}

void gap_explain(const level_context *level, const gap *named, struct result *result) {
    if (!named->named) return;
    const char *unit = level->project->unit;
    result->at = (position){true, named->x, named->y, named->room};
    const char *stop =
        named->on_ground ? edge_words[named->edge] : "no ground was reached; the farthest point is";
    text line = {0};
    char *where = position_describe(result->at);
    text_printf(&line, "%s: %s %s", result->message, stop, where);
    if (named->on_ground && named->rise_here >= 0)
        text_printf(&line, "; a jump from this ledge rises %s %s",
                    number_rounded(named->rise_here).digits, unit);
    if (named->on_ground && named->rise_elsewhere > 0)
        text_printf(&line, "; elsewhere it rises %s", number_rounded(named->rise_elsewhere).digits);
    result_judge(result, result->outcome, result->kind, "%s", line.items);
    free(where);
    LIST_FREE(&line);

    if (named->attempted && named->on_ground) note_attempt(named, unit, result);
    note_aim(level, named, result);
    if (named->behind_door)
        result_note(result,
                    "farther on, that route walks through what is now a wall, so it most likely "
                    "fetched a key or pressed a switch here");
    if (named->edge == EDGE_WALL && named->guide != GUIDE_OLD_ROUTE)
        result_note(result,
                    "if this wall is a door, its key may be out of reach; a saved route, or a "
                    "view.goal that points at the key until it is taken, would show where");
    if (named->descent > 0) {
        char *top = position_describe(
            (position){true, named->descent_x, named->descent_y, named->descent_room});
        result_note(result,
                    "there is an endless descent too: the ground at %s sinks while it is stood on, "
                    "and was followed %s %s down",
                    top, number_rounded(named->descent).digits, unit);
        free(top);
    }
    result_detail(result, "gap", json_of_gap(named));
}
