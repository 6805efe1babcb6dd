#include "checks/doctor/sight.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/number.h"
#include "base/text.h"

enum { STATUS, X, Y, GROUNDED = 5, MODE, ROOM, BROKEN = SIGHT_FIELDS - 1 };

static const char *const names[SIGHT_FIELDS] = {
    "status",   "player.x", "player.y", "player.w", "player.h", "grounded", "mode",
    "room",     "resource", "vx",       "vy",       "bounds.x", "bounds.y", "bounds.w",
    "bounds.h", "goal.x",   "goal.y",   "goal.w",   "goal.h",   "broken"};

/* Every NaN is the same, and so are the two zeros. */
static uint64_t bits_of(double value) {
    value = isnan(value) ? NAN : value + 0;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* A mode may be the address of the game's present room or state, which is free to differ. */
static uint64_t unless_address(uint64_t mode) {
    static uint64_t last, answer;
    if (!(mode >> 36) || mode >> 48) return mode;
    if (mode == last) return answer;
    last = mode;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is only asked about. */
    void *page = (void *)(uintptr_t)(mode - mode % (uint64_t)sysconf(_SC_PAGESIZE));
    return answer = msync(page, 1, MS_ASYNC) == 0 ? (uint64_t)1 << 36 : mode;
}

sight sight_of(const fh_view *view) {
    const fh_box *player = &view->player, *bounds = &view->bounds, *goal = &view->goal;
    return (sight){{view->status,
                    bits_of(player->x),
                    bits_of(player->y),
                    bits_of(player->w),
                    bits_of(player->h),
                    view->grounded,
                    unless_address(view->mode),
                    view->room,
                    bits_of(view->resource),
                    bits_of(view->vx),
                    bits_of(view->vy),
                    bits_of(bounds->x),
                    bits_of(bounds->y),
                    bits_of(bounds->w),
                    bits_of(bounds->h),
                    bits_of(goal->x),
                    bits_of(goal->y),
                    bits_of(goal->w),
                    bits_of(goal->h),
                    view->broken != NULL}};
}

static double number_in(uint64_t bits) {
    double number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

bool sight_is_playing(const sight *seen) {
    return seen->fields[STATUS] == FH_PLAYING;
}

position sight_position(const sight *seen) {
    return (position){true, number_in(seen->fields[X]), number_in(seen->fields[Y]),
                      (uint32_t)seen->fields[ROOM]};
}

int sight_compare(const sight *a, const sight *b, int count) {
    for (int field = 0; field < count; field++)
        if (a->fields[field] != b->fields[field]) return field;
    return -1;
}

static char *show(int field, uint64_t value) {
    static const char *const statuses[] = {"playing", "won", "dead"};
    if (field == STATUS && value < COUNT_OF(statuses)) return string_copy(statuses[value]);
    if (field == GROUNDED) return string_copy(value ? "true" : "false");
    if (field == BROKEN) return string_copy(value ? "set" : "NULL");
    if (field == STATUS || field == MODE || field == ROOM) return string_format("%" PRIu64, value);
    double number = number_in(value);
    return string_copy(isnan(number) ? "NaN" : number_exact(number).digits);
}

char *sight_describe(int field, const sight *is, const sight *was) {
    char *now = show(field, is->fields[field]), *before = show(field, was->fields[field]);
    char *words = string_format("%s is %s, not %s", names[field], now, before);
    free(before);
    free(now);
    return words;
}
