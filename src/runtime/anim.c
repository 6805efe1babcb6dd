#include <foothold/anim.h>

static bool is_state(const fh_anim_table *table, int index) {
    return index >= 0 && (size_t)index < table->state_count;
}

const char *fh_anim_check(const fh_anim_table *table) {
    if (!table->states || !table->state_count) return "the table has no states";
    if (!table->rules && table->rule_count) return "the table has a rule_count but no rules";
    for (size_t i = 0; i < table->state_count; i++)
        if (!table->states[i].frames || !table->states[i].frames[0].ticks)
            return "a state has no frames";
    for (size_t i = 0; i < table->rule_count; i++) {
        const fh_anim_rule *rule = &table->rules[i];
        if (rule->from != FH_ANIM_ANY && !is_state(table, rule->from))
            return "a rule's `from` is not a state";
        if (!is_state(table, rule->to)) return "a rule's `to` is not a state";
        if (rule->when & rule->unless) return "a rule has a signal in both `when` and `unless`";
    }
    return NULL;
}

static void advance_frame(fh_anim *anim, const fh_anim_state *state) {
    if (anim->frame_ticks + 1 < state->frames[anim->frame].ticks) {
        anim->frame_ticks++;
        return;
    }
    bool last = !state->frames[anim->frame + 1].ticks;
    anim->played_through |= last;
    if (last && state->once) return;
    anim->frame = last ? 0 : anim->frame + 1;
    anim->frame_ticks = 0;
}

static bool leaves(const fh_anim_rule *rule, int state) {
    return rule->from == FH_ANIM_ANY ? rule->to != state : rule->from == state;
}

bool fh_anim_tick(fh_anim *anim, const fh_anim_table *table, uint32_t signals) {
    advance_frame(anim, &table->states[anim->state]);
    bool awaited = false;
    for (size_t i = 0; i < table->rule_count; i++) {
        const fh_anim_rule *rule = &table->rules[i];
        if (!leaves(rule, anim->state)) continue;
        bool too_soon = rule->after_ticks && anim->state_ticks < rule->after_ticks - 1;
        awaited |= too_soon;
        if (too_soon || (rule->at_end && !anim->played_through)) continue;
        if ((signals & rule->when) != rule->when || signals & rule->unless) continue;
        fh_anim entered = {rule->to, 0, 0, 0, 0};
        *anim = entered;
        return true;
    }
    anim->state_ticks += awaited;
    return false;
}

int fh_anim_image(const fh_anim *anim, const fh_anim_table *table) {
    return table->states[anim->state].frames[anim->frame].image;
}

void fh_anim_drive(const fh_anim *anim, const fh_anim_table *table, bool facing_left,
                   fh_body *body) {
    const fh_anim_state *state = &table->states[anim->state];
    if (state->sets_vx) body->vx = facing_left ? 0 - state->vx : state->vx;
    if (state->sets_vy) body->vy = state->vy;
}
