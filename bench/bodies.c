/* Bodies that run and jump about a bounded room with a few platforms. */
#include <stdio.h>

#include <foothold/body.h>

#include "base/random.h"
#include "bench.h"

enum { BODIES = 10000, SOLIDS = 8, TICKS = 300 };

static double tick_seconds(size_t solid_count) {
    fh_solid solids[SOLIDS];
    for (int i = 0; i < SOLIDS; i++)
        solids[i] = (fh_solid){.box = {120.0 * i, 400.0 - i % 3 * 90, 80, 16}, .one_way = i % 2};
    fh_world world = {2300, 1100, {0, 0, 1000, 500}, 16, solids, solid_count};
    fh_body *bodies = memory_new(BODIES, sizeof *bodies);
    rng random = {1};
    for (size_t i = 0; i < BODIES; i++)
        bodies[i].box =
            (fh_box){20 + 900 * rng_unit(&random), 20 + 150 * rng_unit(&random), 26, 38};
    double began = measure_cpu_seconds();
    for (int tick = 0; tick < TICKS; tick++) {
        for (fh_body *body = bodies; body < bodies + BODIES; body++) {
            if (body->contacts & FH_BODY_GROUNDED && rng_one_in(&random, 20)) {
                body->vx = rng_one_in(&random, 2) ? 330 : -330;
                body->vy = -790;
            }
            fh_body_step(body, &world, 1.0 / 60);
        }
    }
    free(bodies);
    return (measure_cpu_seconds() - began) / TICKS;
}

bool bench_bodies(struct error *error) {
    (void)error;
    printf("%-28s %6s %22s\n", "a tick of 10,000 bodies", "ms", "of a 60 Hz tick's time");
    for (size_t solids = 0; solids <= SOLIDS; solids += SOLIDS) {
        double seconds = tick_seconds(solids);
        printf("  in bounds, among %zu solids %6.2f %21.1f%%\n", solids, seconds * 1000,
               seconds * 60 * 100);
    }
    return true;
}
