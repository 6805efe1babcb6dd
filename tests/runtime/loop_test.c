#include <foothold/loop.h>
#include <foothold/tween.h>

#include "base/random.h"
#include "support/test.h"

enum { MOST_TICKS = 8192, MOST_EVENTS = 512 };

typedef struct game {
    fh_loop loop;
    uint32_t held[MOST_TICKS];
    uint32_t ticks, presses[3], releases[3];
    uint64_t fail_on; /* one more than the number of a tick that fails */
    bool reenter;
    fh_loop_result inner;
} game;

static int record(void *context, fh_tick *tick) {
    game *self = context;
    assert_int_equal(tick->number, self->ticks);
    self->held[self->ticks++ % MOST_TICKS] = tick->held;
    for (int i = 0; i < 3; i++) {
        self->presses[i] += tick->pressed >> i & 1;
        self->releases[i] += tick->released >> i & 1;
    }
    tick->clamp_hits += tick->held & 1;
    if (self->reenter)
        self->inner = fh_loop_frame(&self->loop, &(fh_frame){.now = 1e6}, record, self);
    return tick->number + 1 == self->fail_on ? 42 : 0;
}

static fh_loop_result frame_with(game *self, double now, const fh_event *events, size_t count) {
    return fh_loop_frame(&self->loop, &(fh_frame){now, events, count}, record, self);
}

static uint32_t frame(game *self, double now) {
    return frame_with(self, now, NULL, 0).ticks;
}

/* Returns the time of the last frame. */
static double settle(game *self, fh_loop_options options) {
    *self = (game){0};
    assert_true(fh_loop_init(&self->loop, &options));
    for (int i = 0; i <= 60; i++) frame(self, 100 + i / 60.0);
    return 101;
}

typedef struct display {
    double hz, stamp_noise, length_noise, pause;
} display;

/* Three buttons, with taps as short as a millisecond, for about twenty seconds from time 101. */
static void improvise(rng *random, fh_event *events) {
    double time = 101;
    uint32_t down = 0;
    for (size_t i = 0; i < MOST_EVENTS; i++) {
        uint32_t button = rng_below(random, 3);
        down ^= 1u << button;
        time += rng_one_in(random, 3) ? 0.001 : 0.11 * rng_unit(random);
        events[i] = (fh_event){time, button, down >> button & 1, down >> button & 1};
    }
}

static void play(game *self, fh_loop_options options, display screen, const fh_event *events,
                 rng *random) {
    *self = (game){0};
    assert_true(fh_loop_init(&self->loop, &options));
    size_t first = 0;
    frame(self, 100);
    for (double wall = 100, drawn = -1; wall < 127;) {
        wall += (1 + screen.length_noise * (rng_unit(random) - 0.5)) / screen.hz;
        if (rng_one_in(random, 40)) wall += screen.pause;
        double now = wall + screen.stamp_noise * rng_normal(random);
        size_t end = first;
        while (end < MOST_EVENTS && events[end].time <= now) end++;
        frame_with(self, now, events + first, end - first);
        first = end;
        double alpha = fh_loop_alpha(&self->loop);
        assert_true(alpha >= 0 && alpha <= 1 && self->ticks + alpha >= drawn);
        drawn = self->ticks + alpha;
    }
}

static const double rates[] = {30, 50, 59.94, 60, 75, 90, 120, 144, 165, 240, 360};

static void the_same_input_gives_the_same_ticks_on_every_display(void **unused) {
    (void)unused;
    static game reference, other;
    static const double tick_rates[] = {60, 25, 120, 300};
    for (uint64_t seed = 0; seed < 8; seed++) {
        rng random = {seed};
        fh_event events[MOST_EVENTS];
        improvise(&random, events);
        fh_loop_options options = {.tick_hz = tick_rates[seed % 4], .depth = 32};
        play(&reference, options, (display){.hz = 60}, events, &random);
        for (size_t i = 0; i < 3 * sizeof rates / sizeof *rates; i++) {
            display screen = {rates[i / 3], 0.0005, i % 3 == 1 ? 1.2 : 0, i % 3 == 2 ? 0.012 : 0};
            play(&other, options, screen, events, &random);
            assert_int_equal(fh_loop_metrics(&other.loop).dropped_ticks, 0);
            assert_near(other.ticks, 27 * options.tick_hz, 0.08 * options.tick_hz);
            assert_memory_equal(other.held, reference.held, 26 * (size_t)options.tick_hz * 4);
        }
    }
}

static void no_press_is_lost_or_doubled_when_ticks_are_dropped(void **unused) {
    (void)unused;
    static game self;
    for (uint64_t seed = 0; seed < 44; seed++) {
        rng random = {seed};
        fh_event events[MOST_EVENTS];
        improvise(&random, events);
        fh_loop_options options = {.depth = 1 + seed % 2, .overflow = (fh_overflow)(seed / 2 % 2)};
        play(&self, options, (display){rates[seed / 4], 0.0005, 0, 0.4}, events, &random);
        fh_metrics totals = fh_loop_metrics(&self.loop);
        assert_true(totals.dropped_ticks > 0);
        assert_int_equal(totals.deepest_queue, options.depth);
        uint32_t presses[3] = {0}, releases[3] = {0};
        for (size_t i = 0; i < MOST_EVENTS; i++)
            (events[i].down ? presses : releases)[events[i].button]++;
        assert_memory_equal(self.presses, presses, sizeof presses);
        assert_memory_equal(self.releases, releases, sizeof releases);
    }
}

static void a_depth_of_two_keeps_up_at_30_hz_and_through_short_pauses(void **unused) {
    (void)unused;
    static game self;
    static const display screens[] = {{30, 0.0005, 0, 0}, {60, 0.0005, 0, 0.012}};
    for (uint64_t seed = 0; seed < 20; seed++) {
        rng random = {seed};
        fh_event events[MOST_EVENTS];
        improvise(&random, events);
        play(&self, (fh_loop_options){.depth = 2}, screens[seed % 2], events, &random);
        assert_int_equal(fh_loop_metrics(&self.loop).dropped_ticks, 0);
    }
}

static void a_noisy_clock_gives_an_even_cadence_and_even_steps(void **unused) {
    (void)unused;
    static game self;
    for (uint64_t seed = 0; seed < 20; seed++) {
        rng random = {seed};
        self = (game){0};
        /* Half of these put every other frame just where a tick becomes due. */
        double begin = seed % 2 ? rng_unit(&random) : 0.0035, drawn = 0;
        uint32_t last = 0, uneven = 0;
        for (int i = 0; i < 6000; i++) {
            uint32_t ticks = frame(&self, begin + i / 120.0 + 0.0005 * rng_normal(&random));
            double step = self.ticks + fh_loop_alpha(&self.loop) - drawn;
            uneven += i > 600 && ticks + last != 1;
            if (i > 600) assert_near(step, 0.5, 0.005);
            drawn += step;
            last = ticks;
        }
        assert_int_equal(uneven, 0);
    }
}

static void the_policy_decides_which_input_a_stall_is_followed_by(void **unused) {
    (void)unused;
    static game self;
    for (fh_overflow policy = FH_DROP_OLDEST; policy <= FH_DROP_NEWEST; policy++) {
        double now = settle(&self, (fh_loop_options){.depth = 2, .overflow = policy});
        fh_event press = {now + 0.5, 0, true, 1};
        assert_int_equal(frame_with(&self, now + 1, &press, 1).ticks, 2);
        assert_int_equal(self.presses[0], policy == FH_DROP_OLDEST);
        assert_int_equal(frame(&self, now + 1 + 1 / 60.0), 1);
        assert_int_equal(self.presses[0], 1);
        fh_metrics totals = fh_loop_metrics(&self.loop);
        assert_int_equal(totals.dropped_ticks, 58);
        assert_int_equal(totals.frames, 63);
        assert_int_equal(totals.clamp_hits, policy == FH_DROP_OLDEST ? 3 : 1);
        assert_near(totals.longest_stall, 1, 1e-9);
    }
}

static void a_second_dispatch_integrates_nothing_and_repeats_no_press(void **unused) {
    (void)unused;
    static game self;
    double now = settle(&self, (fh_loop_options){0});
    uint32_t before = self.ticks;
    for (int i = 0; i < 60; i++) {
        now += 1 / 60.0;
        fh_event tap[] = {{now - 0.002, 1, true, 1}, {now - 0.001, 1, false, 0}};
        assert_int_equal(frame_with(&self, now, tap, i % 10 ? 0 : 2).ticks, 1);
        assert_int_equal(frame_with(&self, now, tap, i % 10 ? 0 : 2).ticks, 0);
        assert_int_equal(frame(&self, now + 0.0004), 0);
    }
    assert_int_equal(self.ticks - before, 60);
    assert_int_equal(self.presses[1], 6);
    assert_int_equal(fh_loop_metrics(&self.loop).frames, 121);
}

static void a_call_from_inside_a_tick_is_refused(void **unused) {
    (void)unused;
    static game self;
    double now = settle(&self, (fh_loop_options){0});
    self.reenter = true;
    assert_int_equal(frame(&self, now + 1 / 60.0), 1);
    assert_int_equal(self.inner.code, FH_LOOP_BUSY);
    assert_int_equal(frame(&self, now + 2 / 60.0), 1);
}

static void a_wild_clock_neither_spirals_nor_stops_the_game(void **unused) {
    (void)unused;
    static game self;
    static const double jumps[] = {-0.01, -0.5, -1e9, 1e9, 3600};
    for (size_t i = 0; i < sizeof jumps / sizeof *jumps; i++) {
        double now = settle(&self, (fh_loop_options){0}) + jumps[i];
        assert_in_range(frame(&self, now), 0, jumps[i] < 0 ? 1 : 4);
        uint32_t before = self.ticks;
        for (int later = 1; later <= 60; later++)
            assert_in_range(frame(&self, now + later / 60.0), 0, 2);
        assert_in_range(self.ticks - before, 59, 61);
    }
    static const double nonsense[] = {NAN, INFINITY, -INFINITY, 1e300};
    for (size_t i = 0; i < sizeof nonsense / sizeof *nonsense; i++) {
        double now = settle(&self, (fh_loop_options){0});
        fh_event press = {nonsense[i], 2, true, 1};
        fh_loop_result result = frame_with(&self, nonsense[i], &press, 1);
        assert_int_equal(result.code, FH_LOOP_BAD_TIME);
        assert_int_equal(result.ticks, 0);
        for (int later = 1; later <= 5; later++)
            assert_int_equal(frame(&self, now + later / 60.0), 1);
        assert_int_equal(self.presses[2], 1);
    }
}

static void a_change_of_display_is_followed(void **unused) {
    (void)unused;
    static game self;
    double now = settle(&self, (fh_loop_options){0});
    for (size_t i = 0; i < 40; i++) {
        double hz = rates[i * 7 % 11];
        uint32_t before = self.ticks;
        for (int later = 0; later < (int)hz; later++) frame(&self, now += 1.0 / (int)hz);
        assert_in_range(self.ticks - before, 59, 61);
    }
    assert_int_equal(fh_loop_metrics(&self.loop).dropped_ticks, 0);
}

static void a_failed_tick_is_counted_and_handed_back(void **unused) {
    (void)unused;
    static game self;
    double now = settle(&self, (fh_loop_options){0});
    self.fail_on = self.ticks + 2;
    fh_loop_result result = frame_with(&self, now + 3 / 60.0, NULL, 0);
    assert_int_equal(result.code, FH_LOOP_TICK_FAILED);
    assert_int_equal(result.failure, 42);
    assert_int_equal(result.ticks, 2);
    assert_int_equal(frame(&self, now + 4 / 60.0), 2);
    assert_int_equal(fh_loop_metrics(&self.loop).failed_ticks, 1);
}

static void repeats_strange_buttons_and_floods_leave_the_right_buttons_held(void **unused) {
    (void)unused;
    static game self;
    static fh_event events[1003];
    double now = settle(&self, (fh_loop_options){0});
    for (size_t i = 0; i < 1001; i++) events[i] = (fh_event){now, 0, i % 2 == 0, i % 2 == 0};
    events[1001] = (fh_event){now, 0, true, 1};
    events[1002] = (fh_event){now, 99, true, 1};
    frame_with(&self, now + 1 / 60.0, events, 1003);
    for (int later = 2; later < 600; later++) frame(&self, now + later / 60.0);
    assert_int_equal(self.held[self.ticks - 1], 1);
    assert_int_equal(self.presses[0], 128);
}

static void bad_options_are_refused(void **unused) {
    (void)unused;
    fh_loop loop;
    assert_true(fh_loop_init(&loop, NULL));
    assert_false(fh_loop_init(&loop, &(fh_loop_options){.tick_hz = -1}));
    assert_false(fh_loop_init(&loop, &(fh_loop_options){.tick_hz = NAN}));
    assert_false(fh_loop_init(&loop, &(fh_loop_options){.overflow = (fh_overflow)2}));
}

static void a_tween_stays_between_its_ends_and_skips_a_teleport(void **unused) {
    (void)unused;
    fh_tween tween;
    fh_tween_teleport(&tween, (fh_box){10, 20, 4, 4});
    fh_tween_move(&tween, (fh_box){14, 12, 4, 4});
    assert_near(fh_tween_at(&tween, 0.25).x, 11, 0);
    assert_near(fh_tween_at(&tween, 0.25).y, 18, 0);
    assert_near(fh_tween_at(&tween, 7).x, 14, 0);
    assert_near(fh_tween_at(&tween, -1).x, 10, 0);
    assert_near(fh_tween_at(&tween, NAN).x, 14, 0);
    fh_tween_teleport(&tween, (fh_box){500, 0, 4, 4});
    assert_near(fh_tween_at(&tween, 0.5).x, 500, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_input_gives_the_same_ticks_on_every_display),
        cmocka_unit_test(no_press_is_lost_or_doubled_when_ticks_are_dropped),
        cmocka_unit_test(a_depth_of_two_keeps_up_at_30_hz_and_through_short_pauses),
        cmocka_unit_test(a_noisy_clock_gives_an_even_cadence_and_even_steps),
        cmocka_unit_test(the_policy_decides_which_input_a_stall_is_followed_by),
        cmocka_unit_test(a_second_dispatch_integrates_nothing_and_repeats_no_press),
        cmocka_unit_test(a_call_from_inside_a_tick_is_refused),
        cmocka_unit_test(a_wild_clock_neither_spirals_nor_stops_the_game),
        cmocka_unit_test(a_change_of_display_is_followed),
        cmocka_unit_test(a_failed_tick_is_counted_and_handed_back),
        cmocka_unit_test(repeats_strange_buttons_and_floods_leave_the_right_buttons_held),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(a_tween_stays_between_its_ends_and_skips_a_teleport),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
