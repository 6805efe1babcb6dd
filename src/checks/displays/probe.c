#include "checks/displays/probe.h"

#include <string.h>

/* In seconds. The second tap is for a player who cannot act at first. */
static const double first_press = 0.25, second_press = 1.5, long_wait = 8;
static const double hold_seconds = 5, watch_seconds = 2, mash_seconds = 15;

/* A loop that reads input once a frame must see a tap, even on the slowest display. */
static const double tap_seconds = 0.085, blip_seconds = 0.03;

enum {
    FIRST_FOLLOWERS = 2,
    MOST_FOLLOWERS = 6,
    MOST_CHORDS = 12,
    MASHES = 2,
    MOST_RUNNING_TAPS = 6
};

typedef LIST(uint32_t) mask_list;

static void probe_free(probe *one) {
    free(one->name);
    LIST_FREE(&one->script);
}

/* For each button, the fewest buttons that it may be held with. */
static mask_list single_presses(const display_runner *runner) {
    const input_set *allowed = runner->level->inputs;
    mask_list presses = {0};
    uint32_t covered = 0;
    for (int size = 1; size <= PROJECT_MOST_BUTTONS; size++) {
        for (size_t i = 0; i < allowed->masks.count; i++) {
            uint32_t mask = allowed->masks.items[i];
            if (__builtin_popcount(mask) != size || !(mask & ~covered)) continue;
            LIST_PUSH(&presses, mask);
            covered |= mask;
        }
    }
    return presses;
}

uint32_t probe_tap_ticks(const display_runner *runner) {
    return runner_ticks(runner, tap_seconds) + 2;
}

/* "a tap of right+jump". For free(). */
static char *name_buttons(const display_runner *runner, const char *how, uint32_t held) {
    const string_list *buttons = &runner->level->game->buttons;
    text name = {0};
    text_printf(&name, "%s", how);
    const char *joint = " ";
    for (size_t i = 0; i < buttons->count; i++) {
        if (!(held >> i & 1)) continue;
        text_printf(&name, "%s%s", joint, buttons->items[i]);
        joint = "+";
    }
    return text_take(&name);
}

/* "a tap of jump at 0.25 s". For free(). */
static char *name_press(const display_runner *runner, const char *how, uint32_t held,
                        uint32_t tick) {
    char *what = name_buttons(runner, how, held);
    char *name = string_format("%s at %.2f s", what, tick / runner->tick_hz);
    free(what);
    return name;
}

static probe press(const display_runner *runner, probe_kind kind, uint32_t held, double at,
                   uint32_t ticks) {
    probe result = {.kind = kind, .held = held, .begin = runner_ticks(runner, at)};
    bool is_tap = kind == PROBE_TAP || kind == PROBE_BLIP;
    result.name = name_press(runner, is_tap ? "a tap of" : "a hold of", held, result.begin);
    inputs_add(&result.script, 0, result.begin);
    inputs_add(&result.script, held, ticks);
    if (is_tap) inputs_add(&result.script, 0, runner_ticks(runner, watch_seconds));
    return result;
}

static probe tap_then_hold(const display_runner *runner, uint32_t tapped, uint32_t held) {
    probe result = {.kind = PROBE_SEQUENCE, .held = held};
    uint32_t first = runner_ticks(runner, first_press);
    inputs_add(&result.script, 0, first);
    inputs_add(&result.script, tapped, probe_tap_ticks(runner));
    inputs_add(&result.script, 0, 2 * probe_tap_ticks(runner));
    result.begin = (uint32_t)inputs_ticks(&result.script);
    inputs_add(&result.script, held, runner_ticks(runner, watch_seconds));
    char *tap = name_press(runner, "a tap of", tapped, first);
    char *hold = name_press(runner, "a hold of", held, result.begin);
    result.name = string_format("%s, then %s", tap, hold);
    free(hold);
    free(tap);
    return result;
}

/* A tap may change the loop itself, as a restart does. Any motion after it shows that, and the
 * first buttons are usually those that move the player, so only their sequences are never left out.
 */
static void add_sequences(const display_runner *runner, const mask_list *presses, probe_list *out) {
    uint32_t hold = runner_ticks(runner, hold_seconds);
    size_t optional = out->count + FIRST_FOLLOWERS * presses->count;
    size_t followers = presses->count < MOST_FOLLOWERS ? presses->count : MOST_FOLLOWERS;
    for (size_t held = 0; held < followers; held++)
        for (size_t tapped = 0; tapped < presses->count; tapped++)
            LIST_PUSH(out, tap_then_hold(runner, presses->items[tapped], presses->items[held]));
    for (size_t held = 0; held < followers; held++)
        LIST_PUSH(out, press(runner, PROBE_SEQUENCE, presses->items[held], long_wait, hold));
    const input_set *allowed = runner->level->inputs;
    for (size_t i = 0, chords = 0; i < allowed->masks.count && chords < MOST_CHORDS; i++) {
        uint32_t held = allowed->masks.items[i];
        if (__builtin_popcount(held) != 2) continue;
        LIST_PUSH(out, press(runner, PROBE_SEQUENCE, held, first_press, hold));
        chords++;
    }
    for (; optional < out->count; optional++) out->items[optional].optional = true;
}

/* Its last buttons stay down for a while, as a run on a display may be a little behind. */
static void add_route(const display_runner *runner, const route_survey *route, probe_list *out) {
    if (!route->script.count) return;
    probe result = {.kind = PROBE_ROUTE, .name = string_copy("the level's route")};
    inputs_copy(&result.script, &route->script);
    inputs_add(&result.script, LIST_LAST(&result.script).held, runner_ticks(runner, hold_seconds));
    LIST_PUSH(out, result);
}

static void add_mashes(const display_runner *runner, int count, probe_list *out) {
    const input_set *allowed = runner->level->inputs;
    rng random = {runner->level->launch.seed};
    for (int i = 0; i < count && allowed->masks.count; i++) {
        probe result = {.kind = PROBE_MASH, .name = string_copy("random inputs")};
        while (inputs_ticks(&result.script) < runner_ticks(runner, mash_seconds)) {
            uint32_t held =
                allowed->masks.items[rng_below(&random, (uint32_t)allowed->masks.count)];
            inputs_add(&result.script, held,
                       probe_tap_ticks(runner) + rng_span(&random, runner_ticks(runner, 1)));
        }
        LIST_PUSH(out, result);
    }
}

static probe hold_and_tap(const display_runner *runner, uint32_t held, uint32_t tapped) {
    probe result = {.kind = PROBE_MASH};
    char *hold = name_press(runner, "a hold of", held, 0);
    char *taps = name_press(runner, "taps of", tapped, probe_tap_ticks(runner));
    result.name = string_format("%s, with %s and after", hold, taps);
    while (inputs_ticks(&result.script) < runner_ticks(runner, mash_seconds)) {
        inputs_add(&result.script, held, probe_tap_ticks(runner));
        inputs_add(&result.script, held | tapped, 2 * probe_tap_ticks(runner));
    }
    free(taps);
    free(hold);
    return result;
}

/* Random inputs stay near the start, and there may be no route. Running and jumping gets far. */
static void add_running_taps(display_runner *runner, const mask_list *presses, probe_list *out) {
    uint32_t calm = probe_calm_buttons(runner);
    size_t most = out->count + MOST_RUNNING_TAPS;
    for (size_t t = 0; t < presses->count; t++) {
        for (size_t h = 0; h < presses->count && out->count < most; h++) {
            uint32_t held = presses->items[h], tapped = presses->items[t];
            if (!(held & ~calm) || tapped & ~calm) continue;
            probe result = hold_and_tap(runner, held, tapped);
            if (input_set_allows(runner->level->inputs, &result.script)) {
                LIST_PUSH(out, result);
            } else {
                probe_free(&result);
            }
        }
    }
}

void probes_make(display_runner *runner, const route_survey *route, probe_list *out) {
    probe idle = {.kind = PROBE_IDLE, .name = string_copy("no input")};
    inputs_add(&idle.script, 0, runner_ticks(runner, long_wait));
    LIST_PUSH(out, idle);
    mask_list presses = single_presses(runner);
    uint32_t hold = runner_ticks(runner, hold_seconds), blip = runner_ticks(runner, blip_seconds);
    for (size_t i = 0; i < presses.count; i++)
        LIST_PUSH(out, press(runner, PROBE_HOLD, presses.items[i], first_press, hold));
    for (size_t i = 0; i < presses.count; i++) {
        uint32_t held = presses.items[i];
        LIST_PUSH(out, press(runner, PROBE_TAP, held, first_press, probe_tap_ticks(runner)));
        LIST_PUSH(out, press(runner, PROBE_TAP, held, second_press, probe_tap_ticks(runner)));
        LIST_PUSH(out, press(runner, PROBE_BLIP, held, 2 * first_press, blip));
        LIST_PUSH(out, press(runner, PROBE_BLIP, held, second_press, blip));
    }
    size_t singles = out->count;
    add_sequences(runner, &presses, out);
    size_t sequences = out->count - singles;
    add_route(runner, route, out);
    /* Where ticks are slow, the places along a route are paid for with a run of random inputs. */
    add_mashes(runner, route->steady.samples.count && runner_stride(runner) > 1 ? 1 : MASHES, out);
    if (!runner->level->finished) add_running_taps(runner, &presses, out);
    for (size_t i = 0; i < presses.count; i++) {
        probe jump = press(runner, PROBE_AIR, presses.items[i], first_press, 1);
        char *first = jump.name;
        jump.name = string_format("%s, and another at the top of the jump", first);
        free(first);
        LIST_PUSH(out, jump);
    }
    probes_add_places(runner, route, out);
    for (size_t i = 0; i < presses.count; i++)
        LIST_PUSH(out, ((probe){.kind = PROBE_WINDOWS,
                                .name = name_buttons(runner, "timed taps of", presses.items[i]),
                                .held = presses.items[i]}));
    LIST_PUSH(out, (probe){.kind = PROBE_SOAK, .name = string_copy("the soak")});
    for (size_t i = 0; i < out->count; i++)
        out->items[i].seed = hash_add(runner->level->launch.seed, i);
    /* Sequences are many and rarely tell, so they move to the end. */
    for (size_t i = 0; i < sequences; i++) {
        probe moved = out->items[singles];
        memmove(&out->items[singles], &out->items[singles + 1],
                (out->count - singles - 1) * sizeof moved);
        LIST_LAST(out) = moved;
    }
    LIST_PUSH(out, (probe){.kind = PROBE_LONG_SOAK, .name = string_copy("the long soak")});
    LIST_FREE(&presses);
}

void probes_free(probe_list *list) {
    for (size_t i = 0; i < list->count; i++) probe_free(&list->items[i]);
    LIST_FREE(list);
}

void probe_tap_in_turn(const display_runner *runner, uint32_t buttons, double seconds,
                       inputs *out) {
    mask_list presses = single_presses(runner);
    uint32_t tap = probe_tap_ticks(runner);
    for (uint32_t i = 0; (double)i * 3 * tap < seconds * runner->tick_hz; i++) {
        inputs_add(out, 0, 2 * tap);
        uint32_t held = presses.count ? presses.items[i % presses.count] : 0;
        inputs_add(out, held & ~buttons ? 0 : held, tap);
    }
    LIST_FREE(&presses);
}

uint32_t probe_calm_buttons(display_runner *runner) {
    mask_list presses = single_presses(runner);
    uint32_t calm = 0;
    for (size_t i = 0; i < presses.count; i++) {
        probe tap =
            press(runner, PROBE_TAP, presses.items[i], first_press, probe_tap_ticks(runner));
        trace *seen = runner_play(runner, &(display_run){.script = &tap.script}, 1);
        const sample *last = seen ? &LIST_LAST(&seen->samples) : NULL;
        if (last && last->view.status == FH_PLAYING &&
            channel_of(last, CHANNEL_X) == channel_of(&seen->samples.items[0], CHANNEL_X))
            calm |= tap.held;
        traces_free(seen, 1);
        probe_free(&tap);
    }
    LIST_FREE(&presses);
    return calm;
}

void probe_vary_press(const probe *input, uint32_t ticks, unsigned count, inputs *out) {
    out->count = 0;
    inputs_add(out, 0, input->begin);
    for (unsigned i = 0; i < count; i++) {
        inputs_add(out, input->held, ticks);
        inputs_add(out, 0, 1);
    }
    uint64_t whole = inputs_ticks(&input->script), used = inputs_ticks(out);
    if (whole > used) inputs_add(out, 0, (uint32_t)(whole - used));
}
