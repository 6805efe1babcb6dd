#include "report/status.h"

#include <math.h>
#include <string.h>

#include "base/number.h"

char *duration_describe(double seconds) {
    enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };
    if (seconds < 10) return string_format("%.1f s", fmax(seconds, 0));
    if (seconds < 2 * MINUTE) return string_format("%.0f s", seconds);
    if (seconds < 2 * HOUR) return string_format("%.0f min", seconds / MINUTE);
    if (seconds < 2 * DAY) return string_format("%.0f h", seconds / HOUR);
    return string_format("%.0f days", seconds / DAY);
}

/* A game can write anywhere, so the task's strings may have no end. */
static void add_subject(const job_status *now, text *line) {
    const task_progress *task = now->task;
    int level_room = sizeof task->level - 1;
    if (*task->activity) text_printf(line, "%.*s ", (int)sizeof task->activity, task->activity);
    /* A job's label is its level, alone or with a seed or values after a comma. */
    size_t length = strnlen(task->level, (size_t)level_room);
    bool is_named =
        strncmp(task->level, now->label, length) == 0 &&
        (length == (size_t)level_room || !now->label[length] || now->label[length] == ',');
    if (length && !is_named) text_printf(line, "%.*s, for ", level_room, task->level);
    text_printf(line, "%s", now->label);
}

char *status_describe(const job_status *now) {
    text line = {0};
    text_printf(&line, "%zu of %zu done; ", now->done, now->jobs);
    add_subject(now, &line);
    uint64_t ticks = now->task->ticks, budget = now->task->budget;
    double rate = now->seconds > 0 ? (double)ticks / now->seconds : 0;
    text_printf(&line, ": %s ticks, %s/s", number_brief(ticks).digits,
                number_brief((uint64_t)round(rate)).digits);
    const best_run *best = best_current(&now->task->best);
    if (now->task->searching && best->won) {
        text_printf(&line, ", route found");
    } else if (now->task->searching && best->at.known) {
        char *where = position_describe(best->at);
        text_printf(&line, ", farthest %s", where);
        free(where);
    }
    bool limited = isfinite(now->seconds_left);
    if (limited || (rate > 0 && budget > ticks)) {
        char *left =
            duration_describe(limited ? now->seconds_left : (double)(budget - ticks) / rate);
        text_printf(&line, ", %s%s left", limited ? "" : "up to ", left);
        free(left);
    }
    return text_take(&line);
}
