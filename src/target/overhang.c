#include "target/overhang.h"

#include <math.h>

/* A game that computes in floats may miss an edge by a few of their last digits. And one that tests
 * its corners at `x + w - 0.01` lets a sliver of the box into every wall. */
static const double rounding = 1e-6, skin = 0.01;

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
