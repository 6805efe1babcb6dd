#include "target/view.h"

#include <inttypes.h>
#include <math.h>

#include "base/hash.h"
#include "base/number.h"
#include "base/text.h"

/* A game that computes in floats may miss an edge by a few of their last digits. And one that tests
 * its corners at `x + w - 0.01` lets a sliver of the box into every wall. */
static const double rounding = 1e-6, skin = 0.01;

typedef enum field_type { STATUS, NUMBER, FLAG, MODE, ROOM, BROKEN } field_type;

#define FIELD(member, type)                                                                        \
    { #member, type, offsetof(observation, member), sizeof(((observation *)NULL)->member) }

/* In the order in which a difference is looked for. VIEW_PLAY is the first PLAY_FIELDS. */
enum { PLAY_FIELDS = 9 };
static const struct field {
    const char *name;
    field_type type;
    size_t offset, size;
} fields[] = {FIELD(status, STATUS),   FIELD(player.x, NUMBER), FIELD(player.y, NUMBER),
              FIELD(player.w, NUMBER), FIELD(player.h, NUMBER), FIELD(grounded, FLAG),
              FIELD(mode, MODE),       FIELD(room, ROOM),       FIELD(resource, NUMBER),
              FIELD(vx, NUMBER),       FIELD(vy, NUMBER),       FIELD(bounds.x, NUMBER),
              FIELD(bounds.y, NUMBER), FIELD(bounds.w, NUMBER), FIELD(bounds.h, NUMBER),
              FIELD(goal.x, NUMBER),   FIELD(goal.y, NUMBER),   FIELD(goal.w, NUMBER),
              FIELD(goal.h, NUMBER),   FIELD(broken, BROKEN)};

/* An observation has padding only after these. */
enum { OBSERVATION_BYTES = offsetof(observation, broken) + sizeof(bool) };

static double canonical(double value) {
    return isnan(value) ? NAN : value + 0;
}

static fh_box canonical_box(fh_box box) {
    return (fh_box){canonical(box.x), canonical(box.y), canonical(box.w), canonical(box.h)};
}

observation observation_of(const fh_view *view) {
    return (observation){.player = canonical_box(view->player),
                         .bounds = canonical_box(view->bounds),
                         .goal = canonical_box(view->goal),
                         .vx = canonical(view->vx),
                         .vy = canonical(view->vy),
                         .resource = canonical(view->resource),
                         .mode = view->mode,
                         .room = view->room,
                         .status = view->status,
                         .grounded = view->grounded,
                         .broken = view->broken != NULL};
}

static const struct field *first_difference(const observation *a, const observation *b,
                                            size_t count) {
    if (memcmp(a, b, OBSERVATION_BYTES) == 0) return NULL;
    for (const struct field *field = fields; field < fields + count; field++)
        if (memcmp((const char *)a + field->offset, (const char *)b + field->offset, field->size) !=
            0)
            return field;
    return NULL;
}

bool observations_equal(const observation *a, const observation *b, view_fields which) {
    return !first_difference(a, b, which == VIEW_PLAY ? PLAY_FIELDS : COUNT_OF(fields));
}

static char *show_field(const struct field *field, const observation *seen) {
    static const char *const statuses[] = {"playing", "won", "dead"};
    if (field->type == STATUS && seen->status < COUNT_OF(statuses))
        return string_copy(statuses[seen->status]);
    if (field->type == STATUS) return string_format("%u", (unsigned)seen->status);
    if (field->type == FLAG) return string_copy(seen->grounded ? "true" : "false");
    if (field->type == BROKEN) return string_copy(seen->broken ? "set" : "NULL");
    if (field->type == MODE) return string_format("%" PRIu64, seen->mode);
    if (field->type == ROOM) return string_format("%" PRIu32, seen->room);
    double number;
    memcpy(&number, (const char *)seen + field->offset, sizeof number);
    return string_copy(isnan(number) ? "NaN" : number_exact(number).digits);
}

char *observation_difference(const observation *is, const observation *was) {
    const struct field *field = first_difference(is, was, COUNT_OF(fields));
    if (!field) return NULL;
    char *now = show_field(field, is), *before = show_field(field, was);
    char *words = string_format("%s is %s, not %s", field->name, now, before);
    free(before);
    free(now);
    return words;
}

uint64_t observation_hash(const observation *seen) {
    return hash_bytes(seen, OBSERVATION_BYTES);
}

static position position_of(fh_box player, uint32_t room) {
    bool known = isfinite(player.x) && isfinite(player.y);
    return known ? (position){true, player.x, player.y, room} : (position){0};
}

position position_of_view(const fh_view *view) {
    return position_of(view->player, view->room);
}

position position_of_observation(const observation *seen) {
    return position_of(seen->player, seen->room);
}

char *position_describe(position at) {
    text out = {0};
    text_printf(&out, "(%s, %s)", number_rounded(at.x).digits, number_rounded(at.y).digits);
    if (at.room) text_printf(&out, " in room %" PRIu32, at.room);
    return text_take(&out);
}

static void measure_axis(double from, double size, double least, double room, overhang *worst,
                         bool vertical) {
    double under = least - from, over = from + size - (least + room);
    if (under <= 0 && over <= 0) return;
    double slack =
        rounding * (fabs(from) + fabs(size) + (isfinite(least + room) ? fabs(least) + room : 0));
    slack = fmax(slack, skin * fabs(size));
    if (under > slack && under > worst->length) *worst = (overhang){under, vertical, false};
    if (over > slack && over > worst->length) *worst = (overhang){over, vertical, true};
}

bool view_has_player(const fh_view *view) {
    const fh_box *player = &view->player;
    return player->x != 0 || player->y != 0 || player->w != 0 || player->h != 0;
}

overhang overhang_of(const fh_view *view) {
    const fh_box *player = &view->player, *bounds = &view->bounds;
    overhang worst = {0};
    if (view->status != FH_PLAYING || !view_has_player(view) || !(bounds->w > 0 && bounds->h > 0))
        return worst;
    measure_axis(player->x, player->w, bounds->x, bounds->w, &worst, false);
    measure_axis(player->y, player->h, bounds->y, bounds->h, &worst, true);
    return worst;
}
