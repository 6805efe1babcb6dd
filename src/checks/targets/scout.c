#include "checks/targets/scout.h"

static const double near_gap = 1; /* player sizes */

static standing standing_of(const struct stepper *stepper) {
    if (stepper->view->status != FH_PLAYING)
        return stepper->view->status == FH_WON ? STANDING_WON : STANDING_DEAD;
    return stepper->now.grounded ? STANDING_ON_GROUND : STANDING_IN_AIR;
}

static void keep_way(const struct stepper *stepper, ledger_entry *entry) {
    entry->facts.box = entry->box;
    target_inputs(stepper->target, &entry->way);
}

/* The offset along one axis from a player to a box, or 0 if they overlap on it. */
static double offset(double player, double size, double box, double length) {
    return box > player + size ? box - player - size : fmin(box + length - player, 0);
}

static void note_approach(const struct stepper *stepper, ledger_entry *entry, double gap) {
    const fh_box *player = &stepper->view->player, *box = &entry->box;
    entry->facts.gap = gap;
    entry->facts.dx = offset(player->x, player->w, box->x, box->w);
    entry->facts.dy = offset(player->y, player->h, box->y, box->h);
    keep_way(stepper, entry);
}

/* A search has no past to tell why a target has left the list, so scout_check decides. After each
 * time that it was for another reason, twice as many sightings are passed over. */
static bool seems_taken(const ledger_entry *entry, sighting *seen, const fh_view *view) {
    if (entry->listed) return entry->taken;
    double gap = boxes_gap(&view->player, &entry->box);
    if (view->status != FH_PLAYING && gap > 0) return false;
    if (!entry->facts.vanishes) return true;
    return gap <= near_gap && ++seen->passed_over >> seen->refuted;
}

static bool is_reading_due(scout *self, const fh_view *view) {
    const struct stepper *stepper = &self->explorer.stepper;
    bool due = ++self->unread >= self->interval || view->status == FH_WON ||
               (self->touched && stepper->now.grounded);
    for (size_t i = 0; i < self->wanted.count; i++) {
        ledger_entry *entry = &self->ledger->entries.items[self->wanted.items[i].number];
        if (entry->facts.standing >= STANDING_ON_GROUND && !self->must_win) continue;
        double gap = boxes_gap(&view->player, &entry->box);
        /* To be near where it was is no approach, so one that may be gone waits for a reading. */
        bool nearer = !entry->facts.standing && gap < entry->facts.gap;
        if (nearer && !entry->facts.vanishes) note_approach(stepper, entry, gap);
        self->touched |= gap == 0;
        due |= gap == 0 && (self->must_win || entry->facts.standing < STANDING_IN_AIR);
    }
    return due;
}

static bool watch_all(void *context, const fh_view *view) {
    scout *self = context;
    struct stepper *stepper = &self->explorer.stepper;
    if (!is_reading_due(self, view)) return false;
    fh_view seen = *view;
    standing now = standing_of(stepper);
    self->unread = 0;
    self->touched &= !stepper->now.grounded;
    ledger_read(self->ledger, stepper->target);
    for (sighting *one = self->wanted.items; one < self->wanted.items + self->wanted.count; one++) {
        ledger_entry *entry = &self->ledger->entries.items[one->number];
        if (entry->facts.vanishes && entry->listed && !entry->facts.standing &&
            boxes_gap(&seen.player, &entry->box) < entry->facts.gap)
            note_approach(stepper, entry, boxes_gap(&seen.player, &entry->box));
        if (now <= entry->facts.standing || !seems_taken(entry, one, &seen)) continue;
        entry->facts.standing = now;
        one->unchecked = !entry->listed;
        keep_way(stepper, entry);
    }
    return false;
}

/* To have taken it is a mode, so that the search covers the level both with and without. */
static bool watch_one(void *context, const fh_view *view) {
    enum { SEEN_DEAD = 1 };
    scout *self = context;
    pose *now = &self->explorer.stepper.now;
    struct target *target = self->explorer.stepper.target;
    bool respawned = now->modes_seen == SEEN_DEAD && !now->dead;
    now->modes_seen = now->dead ? SEEN_DEAD : 0;
    bool may_change = !now->tainted || target_life(target)->deaths;
    if (may_change && (is_reading_due(self, view) || (respawned && now->tainted))) {
        sighting *one = self->wanted.items;
        const ledger_entry *entry = &self->ledger->entries.items[one->number];
        self->unread = 0;
        self->touched &= !now->grounded;
        ledger_read(self->ledger, target);
        now->tainted =
            now->tainted ? !ledger_is_put_back(entry, target, view) : seems_taken(entry, one, view);
    }
    if (now->tainted) now->mode = ~now->mode;
    return now->tainted && view->status == FH_WON;
}

void scout_open(scout *self, ledger *book, struct target *target, stepper_options options,
                uint32_t only) {
    *self = (scout){
        .ledger = book, .must_win = only != SCOUT_ALL, .interval = ledger_interval(book, target)};
    for (uint32_t i = 0; i < book->entries.count; i++)
        if (self->must_win ? i == only : !book->entries.items[i].facts.had)
            LIST_PUSH(&self->wanted, (sighting){.number = i});
    options.goal = (goal_predicate){self->must_win ? watch_one : watch_all, self};
    target_reset(target);
    ledger_read(book, target);
    explorer_open(&self->explorer, target, &options);
}

void scout_close(scout *self) {
    explorer_close(&self->explorer);
    LIST_FREE(&self->wanted);
}

void scout_check(scout *self) {
    enum { MOST_DOUBLINGS = 24 };
    struct explorer *explorer = &self->explorer;
    for (sighting *one = self->wanted.items; one < self->wanted.items + self->wanted.count; one++) {
        if (!one->unchecked) continue;
        one->unchecked = false;
        inputs way = {0};
        inputs_copy(&way, &self->ledger->entries.items[one->number].way);
        ledger_follow(self->ledger, explorer->stepper.target, &way, NULL);
        LIST_FREE(&way);
        explorer_restore(explorer, &explorer->stepper.start);
        ledger_entry *entry = &self->ledger->entries.items[one->number];
        if (entry->on_route) continue;
        entry->facts.standing = STANDING_NONE;
        entry->facts.gap = INFINITY;
        entry->facts.vanishes = true;
        one->refuted += one->refuted < MOST_DOUBLINGS;
        one->passed_over = 0;
    }
}
