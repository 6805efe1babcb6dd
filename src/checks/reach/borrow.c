#include "checks/reach/borrow.h"

const struct result *reach_borrow(level_context *level, struct result *asking, results *out,
                                  results *kept) {
    reach_check.run(level, out); /* in `out`, where level_ticks_left counts it */
    struct result *verdict = out->items[--out->count]; /* unless chosen, it has one result */
    LIST_PUSH(kept, verdict);
    asking->ticks += verdict->ticks;
    if (level->stopped_in) level->stopped_in = asking->check;
    return verdict;
}

void reach_adopt(const level_context *level, const struct result *verdict, struct result *result) {
    result_judge(
        result, verdict->outcome, verdict->kind, "%s%s",
        level->stopped_in ? "" : "it needs a route, and reach finds none: ", verdict->message);
    result->at = verdict->at;
    for (size_t i = 0; i < verdict->notes.count; i++)
        string_list_add(&result->notes, verdict->notes.items[i]);
    for (size_t i = 0; i < verdict->approximated.count; i++)
        string_list_add(&result->approximated, verdict->approximated.items[i]);
    json_object_update_missing(result->details, verdict->details);
    free(result->replay_text);
    result->replay_text = string_copy(verdict->replay_text);
}
