#include "search/strategy/pursuit.h"

#include <string.h>

#include "base/text.h"
#include "search/core/rollout.h"

/* Tuning. Judge a change by `test_hidden_counters 10`. */
enum {
    READ_EVERY = 4, /* ticks between readings of the counter */
    MOST_LEADS = 8192,
    VARIANTS = 6,  /* leads in one tile with other flags, as on the legs of a lap */
    FALLBACKS = 4, /* elites to begin from too, in case the record's holder is doomed */

    /* A lead's score in selection, where the lowest goes first, and the score that spends it. */
    COLD_FACTOR = 4,
    AIR_FACTOR = 3,
    SPENT_SCORE = 48,
    ANY_LEAD_ONE_IN = 6, /* a crate may be wanted half way */

    /* Ticks without a record that end a pursuit, for each cell with ground. */
    FIRST_PATIENCE = 60,
    LOCAL_PATIENCE = 400, /* in place of that, for the first few that change in few places */
    PROVEN_PATIENCE = 500,
    LEAST_GROUND = 40,
    NOISY_LEAST_GROUND = 16, /* where most flags are noise, for one that has yet to set records */
    MOST_GROUND = 1000,
    PROVEN_RECORDS = 3,
    FAILURES_TO_HALVE = 4, /* pursuits without a record, after which the rest are briefer */
    MOST_FAILURES = 3,     /* of one counter */
    MOST_HANDOVERS = 2,
    SETBACK_ONE_IN = 3, /* a number that goes back in this share of rollouts is noise */

    /* A counter may pass what is needed and go on. So each time that its records have doubled from
     * this many, the pursuit pauses to carry it round the level. */
    FIRST_PAUSE = 32,

    /* It is endless after this many records, and this many ticks. */
    ROAMING_RECORDS = 256,
    LOCAL_RECORDS = 1024,
    RUNNING_OUT_RECORDS = 16384,
    LEAST_TICKS = 8000,
    LOCAL_BUDGET_DIVISOR = 2048,

    /* The test for a time stamp: how many waits, each twice the last, and inputs after each. */
    STAMP_WAITS = 5,
    STAMP_INPUTS = 16,
    DIGITS_STEP = 256 /* a field that gains more with each record may be a double's last digits */
};

static const double patience_seconds = 0.6, shortest_rollout_seconds = 0.7, clock_seconds = 3;
static const double first_stamp_wait_seconds = 0.25;

static uint32_t read_counter(struct explorer *explorer, const counter *which) {
    flags_read(&explorer->flags, &explorer->stepper);
    return counter_value(which, &explorer->stepper.now, &explorer->flags.after);
}

/* No record is set in a pause, so all who have reached the last are equal. */
static int64_t rank_of(const pursuit *self, int64_t progress) {
    return progress < self->best ? progress : self->best;
}

/* The lead for a key: a new and empty one if need be, or NULL if there is no room. */
static lead *lead_at(pursuit *self, uint64_t key) {
    const uint32_t *number = table_find(&self->numbers, key);
    if (number) return &self->leads.items[*number];
    if (self->leads.count == MOST_LEADS) return NULL;
    *table_put(&self->numbers, key, NULL) = (uint32_t)self->leads.count;
    LIST_PUSH(&self->leads, (lead){.progress = INT64_MIN});
    return &LIST_LAST(&self->leads);
}

/* Offers the stepper's state, as `found`, and says whether it was kept. */
static bool offer(pursuit *self, struct explorer *explorer, lead found) {
    struct stepper *stepper = &explorer->stepper;
    const pose *now = &stepper->now;
    uint64_t tile_key = state_key(stepper, now, TILE_RESOLUTION);
    bool record = found.progress > self->best && !self->resting, first_here = false;
    if (record) {
        self->best = found.progress;
        self->records++;

        first_here = table_add(&self->hot_tiles, tile_key);
    }
    found.hot = table_find(&self->hot_tiles, tile_key) != NULL;
    uint64_t key = hash_add(state_key(stepper, now, SITE_RESOLUTION), now->grounded);
    for (unsigned variant = 0; variant < VARIANTS; variant++) {
        /* The first record in each tile has a place that no later one takes. */
        lead *old = lead_at(self, first_here ? tile_key : hash_add(key, variant));
        if (!old) break;
        if (rank_of(self, old->progress) < rank_of(self, found.progress)) {
            stepper_release(stepper, &old->at);
            found.at = stepper_save(stepper);
            *old = found;
            if (record) counter_set_record(self->counter, stepper, found.value, &found.at);
            return true;
        }
        if (old->progress > found.progress ||
            (old->at.pose.flag_set == now->flag_set && old->at.pose.flags == now->flags))
            break;
    }
    return false;
}

/* The least tried of the leads that are farthest along, or NULL if all are spent. */
static lead *select_lead(pursuit *self, bool any_rank) {
    lead *chosen = NULL;
    int64_t most = INT64_MIN;
    uint32_t least = 0;
    for (size_t i = 0; i < self->leads.count; i++) {
        lead *one = &self->leads.items[i];
        uint32_t score = (one->picks + 1) * (one->hot ? 1 : COLD_FACTOR) *
                         (one->at.pose.grounded ? 1 : AIR_FACTOR);
        int64_t rank = any_rank ? 0 : rank_of(self, one->progress);
        if (score > SPENT_SCORE || rank < most || (rank == most && score > least)) continue;
        chosen = one, most = rank, least = score;
    }
    return chosen;
}

/* Plays until the counter goes back, or nothing new is kept. Just after a record the rollout is
 * short, since the next is most likely to be near. */
static void roll_from(pursuit *self, struct explorer *explorer, lead *from) {
    struct stepper *stepper = &explorer->stepper;
    counter *which = self->counter;
    bool same_style = !from->picks++ && from->style && rng_one_in(&stepper->random, 2);
    lead now = {.progress = from->progress,
                .value = from->value,
                .style = same_style ? from->style : rng_next(&stepper->random)};
    self->rollouts++;
    if (!explorer_restore(explorer, &from->at)) return;
    uint32_t patience = stepper_ticks_in(stepper, patience_seconds), stale = 0;
    uint64_t length = stepper_ticks_in(stepper, shortest_rollout_seconds) + self->stalled / 2;
    input_run run = {0};
    for (uint32_t tick = 1; tick <= stepper->longest_wait + patience; tick++, run.ticks--) {
        if (!run.ticks) run = style_next(stepper, now.style);
        if (explorer_step(explorer, run.held) != STEP_MAPPED) return;
        self->stalled++;
        if (tick % READ_EVERY) continue;
        uint32_t value = read_counter(explorer, which), records = self->records;
        int64_t gain = counter_gain(which, now.value, value);
        if (gain < 0) {
            self->setbacks++;
            counters_add_opposite(&explorer->flags.counters, which);
            return;
        }
        now.value = value;
        now.progress += gain;
        stale = offer(self, explorer, now) ? 0 : stale + READ_EVERY;
        if (self->records != records) {
            self->climbed += self->stalled;
            self->stalled = 0;
            length = tick + stepper_ticks_in(stepper, shortest_rollout_seconds);
        }
        if (stale >= patience || tick >= length) return;
    }
}

static uint64_t patience_of(const pursuit *self, const struct explorer *explorer, bool proven) {
    uint64_t ground = explorer->archive.ground_found;
    bool noisy = flags_are_noisy(&explorer->flags, ground);
    uint64_t least = noisy && !proven ? NOISY_LEAST_GROUND : LEAST_GROUND;
    ground = ground < least ? least : ground < MOST_GROUND ? ground : MOST_GROUND;
    if (proven) return ground * PROVEN_PATIENCE;
    if (self->counter->local && self->counter->field.bits && self->failures < FAILURES_TO_HALVE &&
        self->records < FIRST_PAUSE)
        return ground * LOCAL_PATIENCE >> (noisy ? self->failures : 0);
    return ground * FIRST_PATIENCE * FAILURES_TO_HALVE / (FAILURES_TO_HALVE + self->failures);
}

/* Whether the counter goes on by itself from its record, well after the player has let go. */
static bool is_clock(struct explorer *explorer, const counter *which) {
    uint32_t ticks = stepper_ticks_in(&explorer->stepper, clock_seconds);
    if (!explorer_restore(explorer, &which->holder) || !rollout_idle(explorer, ticks)) return false;
    uint32_t value = read_counter(explorer, which);
    return rollout_idle(explorer, ticks) && read_counter(explorer, which) != value;
}

/* Waits, and then tries inputs in turn until the counter changes. False if it never does. */
static bool changes_after(struct explorer *explorer, const counter *which, uint32_t wait,
                          uint32_t *value) {
    const stepper_options *options = &explorer->stepper.options;
    if (!rollout_idle(explorer, wait)) return false;
    uint32_t before = read_counter(explorer, which);
    for (size_t i = 1; i <= STAMP_INPUTS; i++) {
        if (!stepper_hold(&explorer->stepper, options->masks[i % options->mask_count], READ_EVERY))
            return false;
        *value = read_counter(explorer, which);
        if (*value != before) return true;
    }
    return false;
}

/* Whether the same inputs set the counter higher the later they come, as with the time of the last
 * jump or key event. That rests while the player does, so is_clock misses it. */
static bool is_time_stamp(struct explorer *explorer, const counter *which, const checkpoint *from) {
    uint32_t wait = stepper_ticks_in(&explorer->stepper, first_stamp_wait_seconds), last = 0;
    for (unsigned i = 0; i < STAMP_WAITS; i++) {
        uint32_t value;
        if (!explorer_restore(explorer, from) ||
            !changes_after(explorer, which, wait << i, &value) ||
            (i && counter_gain(which, last, value) <= 0))
            return false;
        last = value;
    }
    return true;
}

/* Whether the counter is a time stamp, or the last digits of one. */
static bool is_part_of_stamp(const pursuit *self, struct explorer *explorer) {
    counter tested = *self->counter;
    if (!tested.field.bits) return false;
    if (!tested.field.real && tested.field.shift < 32 &&
        self->best > (int64_t)DIGITS_STEP * self->records) {
        tested.field = (state_field){tested.field.word, 32, 32, true};
        tested.way = 1;
    }
    return tested.way > 0 && (is_time_stamp(explorer, &tested, &tested.holder) ||
                              is_time_stamp(explorer, &tested, &explorer->stepper.start));
}

static bool is_endless(const pursuit *self, struct explorer *explorer) {
    const counter *which = self->counter;
    if (is_clock(explorer, which)) return true;
    bool noisy = flags_are_noisy(&explorer->flags, explorer->archive.ground_found);
    if (self->records < ROAMING_RECORDS || (self->climbed < LEAST_TICKS && !noisy)) return false;
    if (counter_is_running_out(which, which->record)) return self->records >= RUNNING_OUT_RECORDS;
    return !which->local ||
           (self->records >= LOCAL_RECORDS &&
            self->climbed >= explorer->stepper.options.budget / LOCAL_BUDGET_DIVISOR);
}

static void begin_from(pursuit *self, struct explorer *explorer, const checkpoint *from) {
    if (!explorer_restore(explorer, from)) return;
    const counter *which = self->counter;
    uint32_t value = read_counter(explorer, which);
    int64_t progress = counter_gain(which, which->record, value);
    if (progress <= 0 || !counter_is_untouched(which, value))
        offer(self, explorer, (lead){.progress = progress, .value = value});
}

/* Those that change in few places go first, and the count of flags last. */
static bool begin(pursuit *self, struct explorer *explorer) {
    counters *known = &explorer->flags.counters;
    counter *next = NULL;
    for (counter *one = known->found; one < known->found + known->count; one++)
        if (one->status < COUNTER_PURSUED &&
            (!next || !next->field.bits || (one->local && !next->local && one->field.bits)))
            next = one;
    if (!next) return false;
    bool handed_over = next->status == COUNTER_HANDED_OVER;
    next->status = COUNTER_PURSUED;
    self->counter = next;
    self->best = 0;
    self->records = self->rollouts = self->setbacks = 0;
    self->climbed = self->stalled = self->resting = 0;
    self->next_pause = FIRST_PAUSE;
    self->endless = self->is_stamp = false;
    /* The count of flags falls when some of them turn out to be a number. */
    if (!next->field.bits && explorer_restore(explorer, &next->holder))
        next->record = read_counter(explorer, next);
    begin_from(self, explorer, &next->holder);
    for (unsigned i = 0; i < FALLBACKS && !handed_over; i++)
        begin_from(self, explorer, explorer_any_elite(explorer));
    return true;
}

/* A level may want two counters at their ends at once. So those that were followed before are
 * followed again, from where this one has ended. */
static void hand_over(pursuit *self, struct explorer *explorer) {
    counters *known = &explorer->flags.counters;
    const counter *ended = self->counter;
    if (!explorer_restore(explorer, &ended->holder)) return;
    for (uint32_t i = 0; i < known->count; i++) {
        counter *other = &known->found[i];
        bool same =
            other->field.word == ended->field.word && other->field.shift == ended->field.shift;
        if (same || !other->has_milestone || self->history[i].records < PROVEN_RECORDS ||
            self->history[i].handovers == MOST_HANDOVERS || other->status > COUNTER_ENDED)
            continue;
        uint32_t value = read_counter(explorer, other);
        if (counter_gain(other, other->milestone, value) >= 0) continue;
        counter_set_record(other, &explorer->stepper, value, &ended->holder);
        self->history[i].handovers += other->status != COUNTER_HANDED_OVER;
        other->status = COUNTER_HANDED_OVER;
    }
}

/* Makes the record a flag, and archives the states that hold it by that. */
static void set_milestone(pursuit *self, struct explorer *explorer) {
    counter *which = self->counter;
    if (which->has_milestone && counter_gain(which, which->milestone, which->record) < 0)
        which->record = which->milestone;
    which->has_milestone = true;
    which->milestone = which->record;
    for (size_t i = 0; i < self->leads.count; i++) {
        const lead *one = &self->leads.items[i];
        if (one->progress >= self->best && one->at.pose.grounded &&
            explorer_restore(explorer, &one->at))
            explorer_remap(explorer);
    }
}

static void finish(pursuit *self, struct explorer *explorer) {
    counter *which = self->counter;
    size_t number = (size_t)(which - explorer->flags.counters.found);
    self->history[number].records += self->records;
    self->history[number].failures += !self->records;

    self->failures += !self->records;
    bool steady = !self->is_stamp && self->setbacks * SETBACK_ONE_IN <= self->rollouts;
    bool climbed = self->records >= PROVEN_RECORDS;
    /* Other strategies may do better with a count that the flags cannot show them. */
    bool unseen = which->local && !which->field.real && !self->setbacks &&
                  flags_leave_out(&explorer->flags, which->field);
    if (steady && !self->endless && which->field.bits && (climbed || unseen)) {
        set_milestone(self, explorer);
        if (climbed) hand_over(self, explorer);
    }
    bool hopeless = self->is_stamp || (!steady && self->history[number].records < FIRST_PAUSE) ||
                    self->history[number].failures >= MOST_FAILURES;
    pursuit_stop(self, explorer);
    which->status = self->endless ? COUNTER_ENDLESS : hopeless ? COUNTER_NOISE : COUNTER_ENDED;
}

bool pursuit_take_turn(pursuit *self, struct explorer *explorer) {
    if (!self->counter && !begin(self, explorer)) return false;
    lead *from = select_lead(self, rng_one_in(&explorer->stepper.random, ANY_LEAD_ONE_IN));
    if (from) roll_from(self, explorer, from);
    if (explorer->stepper.halt) return true;
    bool proven = self->records >= PROVEN_RECORDS && self->counter->field.bits;
    explorer->flags.counters.climbing = proven;
    if (self->resting) {
        if (from && self->stalled < self->resting) return true;
        self->resting = self->stalled = 0;
        for (size_t i = 0; i < self->leads.count; i++) self->leads.items[i].picks = 0;
        if (self->endless) finish(self, explorer);
    } else if (self->records >= self->next_pause && is_part_of_stamp(self, explorer)) {
        self->is_stamp = true;
        finish(self, explorer);
    } else if (self->records >= self->next_pause) {
        self->next_pause = 2 * self->records;
        self->endless = is_endless(self, explorer);
        uint64_t round = patience_of(self, explorer, false);
        self->resting = self->endless || round < self->climbed ? round : self->climbed;
    } else if (!from || self->stalled > patience_of(self, explorer, proven)) {
        finish(self, explorer);
    }
    return true;
}

static void describe_those(const pursuit *self, const struct explorer *explorer,
                           counter_status status, const char *outcome, text *line) {
    const counters *known = &explorer->flags.counters;
    unsigned named = 0;
    state_variable last = {0};
    for (uint32_t i = 0; i < known->count; i++) {
        const counter *one = &known->found[i];
        uint32_t records = self->history[i].records + (one == self->counter ? self->records : 0);
        counter_status shown = one->status <= COUNTER_PURSUED ? COUNTER_DUE : one->status;
        if (!one->field.bits || shown != status || records < PROVEN_RECORDS) continue;
        state_variable variable =
            target_variable_at(explorer->stepper.target, one->field.word, one->field.shift / 8u);
        if (named && strcmp(variable.name, last.name) == 0) continue; /* as in one heap */
        last = variable;
        text_printf(line, "%s%s",
                    named++       ? ", "
                    : line->count ? "; "
                                  : "counters: ",
                    variable.name);
    }
    if (named) text_printf(line, " %s", outcome);
}

char *pursuit_describe(const pursuit *self, const struct explorer *explorer) {
    text line = {0};
    describe_those(self, explorer, COUNTER_DUE, "still gave new values", &line);
    describe_those(self, explorer, COUNTER_ENDLESS, "never ended, like a score", &line);
    describe_those(self, explorer, COUNTER_ENDED, "went no further", &line);
    if (line.count) text_printf(&line, "; if one opens a way, report it in view.mode");
    return line.items;
}

void pursuit_stop(pursuit *self, struct explorer *explorer) {
    if (self->counter) self->counter->status = COUNTER_DUE;
    self->counter = NULL;
    explorer->flags.counters.climbing = false;
    for (size_t i = 0; i < self->leads.count; i++)
        stepper_release(&explorer->stepper, &self->leads.items[i].at);
    LIST_FREE(&self->leads);
    table_free(&self->numbers);
    table_free(&self->hot_tiles);
}
