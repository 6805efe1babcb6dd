#include "checks/gap_words.h"

#include <math.h>

#include "checks/json.h"

static const char *place_words(const gap *named) {
    static const char *const edges[] = {[EDGE_NONE] = "the last ledge reached is at",
                                        [EDGE_DROP] = "the last ledge reached ends at",
                                        [EDGE_WALL] = "the way ends at a wall at",
                                        [EDGE_HAZARD] = "the way ends at a hazard at"};
    return named->on_ground ? edges[named->edge] : "no ground was reached; the farthest point is";
}

static void add_headline(const gap *named, const char *unit, result *made) {
    text line = {0};
    char *where = position_describe(made->at);
    text_printf(&line, "%s: %s %s", made->message, place_words(named), where);
    if (named->on_ground && named->rise_here >= 0)
        text_printf(&line, "; a jump from this ledge rises %s %s",
                    number_rounded(named->rise_here).digits, unit);
    if (named->on_ground && named->rise_elsewhere > 0)
        text_printf(&line, "; elsewhere it rises %s", number_rounded(named->rise_elsewhere).digits);
    result_judge(made, made->outcome, made->kind, "%s", line.items);
    free(where);
    LIST_FREE(&line);
}

static void note_attempt(const gap *named, const char *unit, result *made) {
    char *end = position_describe((position){true, named->attempt_x, named->attempt_y, 0});
    text line = {0};
    text_printf(&line, "the best attempt gets ");
    if (named->edge != EDGE_NONE && named->attempt_past >= 0.005)
        text_printf(&line, "%s %s past it and ", number_rounded(named->attempt_past).digits, unit);
    text_printf(&line, "%s %s above it, and %s at %s",
                number_rounded(fmax(named->attempt_rise, 0)).digits, unit,
                named->attempt_dies ? "dies" : "ends", end);
    LIST_PUSH(&made->notes, text_take(&line));
    free(end);
}

static void note_aim(const subject *level, const gap *named, result *made) {
    if (named->guide == GUIDE_DISTANCE) {
        result_note(made, "this is the farthest ground from the start; a saved route or view.goal "
                          "would say which way the level goes");
        return;
    }
    const char *unit = level->setup->project.unit;
    double across = named->aim_x - named->x, up = named->aim_y - named->y;
    if (!level->setup->game.traits.y_up) up = -up;
    result_note(made, "%s %s %s to the %s and %s %s %s",
                named->guide == GUIDE_GOAL ? "the goal is"
                                           : "the saved route went on through a point",
                number_rounded(fabs(across)).digits, unit, across < 0 ? "left" : "right",
                number_rounded(fabs(up)).digits, unit, up < 0 ? "below" : "above");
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

void gap_explain(const subject *level, const gap *named, result *made) {
    if (!named->named) return;
    const char *unit = level->setup->project.unit;
    made->at = (position){true, named->x, named->y, named->room};
    add_headline(named, unit, made);
    if (named->attempted && named->on_ground) note_attempt(named, unit, made);
    note_aim(level, named, made);
    result_detail(made, "gap", json_of_gap(named));
}
