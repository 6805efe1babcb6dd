#include "target/program/pace.h"

#include <math.h>

#include "agent/agent.h"
#include "agent/whole.h"
#include "base/statistics.h"

enum { DISPLAY_HZ = 60, FAST_DISPLAY_HZ = 1000, LEAST_OWN_HZ = 10, MOST_OWN_HZ = 250 };

/* The first frame often sets a timer. Six more hold two rounds of 16, 17 and 17 ms. */
enum { SKIPPED = 1, MEASURED = 6, ENOUGH_SHORT_FRAMES = 2 };
static const double near_median = 0.25, near_whole = 0.005;

/* A frame that loads something, or shows a logo, is left out. */
static double usual_rate(double *lengths) {
    doubles_sort(lengths, MEASURED);
    double median = lengths[MEASURED / 2], sum = 0, count = 0;
    for (int i = 0; i < MEASURED; i++) {
        if (fabs(lengths[i] - median) > near_median * median) continue;
        sum += lengths[i];
        count++;
    }
    double hz = count / sum;
    return fabs(hz - round(hz)) < near_whole * hz ? round(hz) : round(hz * 10) / 10;
}

pace pace_measure(bool has_vsync) {
    static double lengths[MEASURED], last;
    static int frames = -1 - SKIPPED, short_frames;
    if (frames >= 0) {
        lengths[frames] = whole_now() - last;
        short_frames += lengths[frames] < 1.0 / MOST_OWN_HZ;
    }
    if (short_frames == ENOUGH_SHORT_FRAMES) return (pace){DISPLAY_HZ, false};
    if (++frames == MEASURED) {
        double hz = usual_rate(lengths);
        bool is_own = hz >= LEAST_OWN_HZ && !(has_vsync && hz > DISPLAY_HZ);
        return (pace){is_own ? hz : DISPLAY_HZ, is_own && !has_vsync};
    }
    last = whole_now();
    agent_inside = false;
    whole_next_frame(1.0 / FAST_DISPLAY_HZ);
    agent_inside = true;
    return (pace){0};
}
