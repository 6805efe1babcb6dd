#include "init/godot/loader.h"

#include <string.h>

#include "init/match.h"

static const char *const loader_names =
    "^func (_?(change|load|switch|go_?to|start|set)_(to_)?level)\\(";

/* For free(), or NULL if the function wants something other than a level and some flags. */
static char *guess_arguments(const char *code, const char *function) {
    char *pattern = string_format("^func %s\\(([^)]*)\\)", function);
    char *parameters = match_first(code, pattern), *rest = parameters;
    const char *first = rest ? strsep(&rest, ",") : "";
    bool by_number = match_any(code, "\"res://[^\"]*(%[0-9]*d|%s\\.tscn\"|\" *\\+ *str\\()");
    text arguments = {0};
    if (by_number && match_any(first, "^\\w+( *: *int)?$")) {
        text_printf(&arguments, "absi(level.get_file().to_int())");
    } else if (match_any(first, "^\\w+( *: *String)?$")) {
        text_printf(&arguments, "\"res://\" + level");
    } else if (match_any(first, "^\\w+ *: *PackedScene$")) {
        text_printf(&arguments, "load(\"res://\" + level)");
    }
    for (const char *next; arguments.count && (next = strsep(&rest, ",")) && !strchr(next, '=');) {
        text_printf(&arguments, ", false");
        if (!match_any(next, ": *bool")) arguments.count = 0;
    }
    char *guess = arguments.count ? string_copy(arguments.items) : NULL;
    LIST_FREE(&arguments);
    free(parameters);
    free(pattern);
    return guess;
}

godot_loader loader_guess(const godot_outline *project) {
    for (size_t i = 0; i < project->scenes.count; i++) {
        const godot_scene *host = &project->scenes.items[i];
        for (size_t j = 0; j < host->nodes.count; j++) {
            const godot_node *node = &host->nodes.items[j];
            if (!node->script || !strstr(node->script->code, "add_child")) continue;
            char *function = match_first(node->script->code, loader_names);
            char *arguments = function ? guess_arguments(node->script->code, function) : NULL;
            if (arguments) return (godot_loader){host, node, function, arguments};
            free(function);
        }
    }
    return (godot_loader){0};
}

void loader_free(godot_loader *loader) {
    free(loader->function);
    free(loader->arguments);
}
