#include "search/core/style_bandit.h"

/* Tuning. Judge a change by `./dev bench baseline`. */
static const double memory_seconds = 100; /* of play, in which a rollout fades to about a third */
static const double prior_gain = 20;      /* that each arm starts with, at the average rate */

/* The two choices of the timing, and one for each button. */
static unsigned choices_of(const struct stepper *stepper) {
    unsigned count = 2 + 32 - (unsigned)__builtin_clz(stepper->buttons | 1);
    return count < STYLE_CHOICES ? count : STYLE_CHOICES;
}

static unsigned shift_of(unsigned choice) {
    return choice ? 1 + 3 * choice : 0;
}

uint64_t style_bandit_draw(const style_bandit *bandit, struct stepper *stepper) {
    uint64_t style = rng_next(&stepper->random);
    if (!(bandit->all.gain > 1e-9)) return style;
    double mean = bandit->all.gain / bandit->all.ticks;
    for (unsigned choice = 0, count = choices_of(stepper); choice < count; choice++) {
        double weights[STYLE_ARMS], total = 0;
        for (unsigned arm = 0; arm < STYLE_ARMS; arm++) {
            const style_arm *past = &bandit->arms[choice][arm];
            double rate = (past->gain + prior_gain) / (past->ticks * mean + prior_gain);
            total += weights[arm] = rate * rate * rate;
        }
        uint64_t arm = 0;
        for (double left = total * rng_unit(&stepper->random); arm + 1 < STYLE_ARMS; arm++)
            if ((left -= weights[arm]) < 0) break;
        style = (style & ~((uint64_t)7 << shift_of(choice))) | arm << shift_of(choice);
    }
    return style;
}

static void update(style_arm *arm, double kept, style_arm added) {
    *arm = (style_arm){arm->gain * kept + added.gain, arm->ticks * kept + added.ticks};
}

void style_bandit_learn(style_bandit *bandit, const struct stepper *stepper, uint64_t style,
                        double gain, uint64_t ticks) {
    style_arm played = {gain, (double)ticks};
    double memory = memory_seconds * stepper->tick_hz, kept = memory / (memory + played.ticks);
    update(&bandit->all, kept, played);
    for (unsigned choice = 0, count = choices_of(stepper); choice < count; choice++)
        for (unsigned arm = 0; arm < STYLE_ARMS; arm++)
            update(&bandit->arms[choice][arm], kept,
                   (style >> shift_of(choice) & 7) == arm ? played : (style_arm){0});
}
