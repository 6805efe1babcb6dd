/* Keeps each changed parameter at its setting, as if the number had been edited in the source.
 *
 * It is set before the game's first instruction. The game may then assign its own default, so it is
 * set again at a breakpoint after each statement that may do so, and at the end of each frame. In
 * play only the default is replaced, so a power-up may still give it another value for a while. */
#include <string.h>

#include "agent/stop.h"
#include "target/program/platform.h"
#include "target/program/variables/breakpoints.h"
#include "target/program/variables/lookup.h"
#include "target/program/variables/params.h"
#include "target/program/variables/value.h"
#include "target/program/variables/variables.h"

/* A game that assigns its default in so many frames in a row never uses the setting. */
enum { MOST_FRAMES_UNDONE = 30 };

typedef struct change {
    char *name, *root;
    const char *path; /* from the root */
    double wanted;
    bool is_set;
    double stored;    /* `wanted`, as the variable holds it */
    double displaced; /* the game's own value; 0 says nothing, since all memory begins so */
    unsigned frames_undone;
} change;

/* The items are in the game's heap, so that snapshots hold them. */
static LIST(change) changes;

static bool is_local(const change *self) {
    return string_starts_with(self->root, LOCAL_OF_MAIN) && !lookup_name("", self->root);
}

static bool find_root(const change *self, const stack_frame *stopped, lvalue *out) {
    name_entry *global = lookup_name("", self->root);
    if (global && global->kind == NAME_VARIABLE) {
        *out = value_of_global(global);
        return true;
    }
    local_scope call;
    if (!is_local(self) || !stack_find_function("main", stopped, &call)) return false;
    for (const local *each = call.items; each < call.items + call.count; each++) {
        if (strcmp(each->name, self->root + strlen(LOCAL_OF_MAIN)) != 0) continue;
        *out = value_of_local(each, &call.frame);
        return true;
    }
    return false;
}

/* Returns whether the game's value had to be replaced. */
static bool apply(change *self, const stack_frame *stopped) {
    struct error error;
    lvalue root;
    scalar now;
    if (!find_root(self, stopped, &root)) return false;
    lvalue at = root;
    if (!value_walk(&at, self->path, &error) || !value_get(&at, &now, &error)) return false;
    /* In the middle of a frame, a pointer on the way may lead to anything. */
    if (stopped && at.address - root.address >= type_with_id(root.type)->size) return false;
    if (self->is_set && now.real == self->stored) return false;
    if (program_is_playing && self->displaced != 0 && now.real != self->displaced) return false;
    self->displaced = now.real;
    if (!value_set(&at, scalar_of(self->wanted), &error) || !value_get(&at, &now, &error))
        stop_refused("the parameter %s cannot be set: %s", self->name, error.message);
    self->stored = now.real;
    self->is_set = true;
    return true;
}

static void apply_at_breakpoint(const stack_frame *stopped) {
    for (size_t i = 0; i < changes.count; i++) apply(&changes.items[i], stopped);
}

static void watch_name(const char *name, bool as_member, bool is_number) {
    const usage *uses = usage_of(name, as_member);
    /* The address of a struct is taken all the time, and mostly to play with. */
    for (size_t i = 0; i < uses->writes.count; i++)
        if (is_number || !uses->writes.items[i].takes_address)
            breakpoints_add(&uses->writes.items[i], apply_at_breakpoint);
}

/* The number may be assigned by itself, or with any struct that holds it. */
static void watch(const change *self) {
    OUTSIDE_THE_GAME;
    lvalue root;
    if (!is_local(self) &&
        (!find_root(self, NULL, &root) || type_with_id(root.type)->kind == TYPE_POINTER))
        return;
    const char *colon = strrchr(self->root, ':');
    watch_name(colon ? colon + 1 : self->root, false, !*self->path);
    char *path = string_copy(self->path), *rest;
    for (char *name = strtok_r(path, ".", &rest); name; name = strtok_r(NULL, ".", &rest)) {
        watch_name(name, true, !*rest);
        watch_name(name, false, !*rest);
    }
    free(path);
}

void variables_open(const char *lines) {
    for (const char *equals; (equals = strchr(lines, '='));) {
        char *end;
        change added = {.name = strndup(lines, (size_t)(equals - lines)),
                        .wanted = strtod(equals + 1, &end)};
        const char *colon = strrchr(added.name, ':');
        added.path = strchrnul(colon ? colon : added.name, '.');
        added.root = strndup(added.name, (size_t)(added.path - added.name));
        LIST_PUSH(&changes, added);
        lines = end + (*end == '\n');
    }
    if (changes.count) names_update();
    for (size_t i = 0; i < changes.count; i++) watch(&changes.items[i]);
    for (size_t i = 0; i < changes.count; i++) apply(&changes.items[i], NULL);
}

void variables_end_frame(void) {
    for (change *each = changes.items; each < changes.items + changes.count; each++) {
        if (!each->is_set && !program_is_playing) names_update(); /* it may be in a plug-in */
        unsigned undone = apply(each, NULL) ? each->frames_undone + 1 : 0;
        if (undone != each->frames_undone) each->frames_undone = undone;
        if (program_is_playing && undone >= MOST_FRAMES_UNDONE)
            stop_refused("the parameter %s cannot be set: the game assigns it in every frame",
                         each->name);
        if (program_is_playing && !each->is_set)
            stop_refused("the parameter %s cannot be set: it does not exist in this level",
                         each->name);
    }
}
