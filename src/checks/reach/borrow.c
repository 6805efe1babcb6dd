#include "checks/reach/borrow.h"

const struct result *reach_borrow(level_context *level, struct result *asking, results *out,
                                  results *kept) {
    reach_check.run(level, out); /* in `out`, where level_ticks_left counts it */
    struct result *found = out->items[--out->count]; /* unless chosen, it has one result */
    LIST_PUSH(kept, found);
    asking->ticks += found->ticks;
    if (level->stopped_in) level->stopped_in = asking->check;
    return found;
}

void reach_adopt(const level_context *level, const struct result *found, struct result *result) {
    result_judge(
        result, found->outcome, found->kind, "%s%s",
        level->stopped_in ? "" : "it needs a route, and reach finds none: ", found->message);
    result->at = found->at;
    string_list_append(&result->notes, &found->notes);
    string_list_append(&result->approximated, &found->approximated);
    json_object_update_missing(result->details, found->details);
    free(result->replay_text);
    result->replay_text = string_copy(found->replay_text);
}
