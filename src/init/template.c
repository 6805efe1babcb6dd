#include "init/template.h"

#include <errno.h>
#include <string.h>

#include "base/path.h"

/* By name only if the user called it so, since it may not be on the PATH. */
static void add_this_program(text *out) {
    char *program = path_absolute("/proc/self/exe");
    text_add_shell_word(out,
                        strchr(program_invocation_name, '/') ? program : program_invocation_name);
    free(program);
}

char *template_fill(const char *template, const char *const *values) {
    const embedded_file *file = init_templates;
    while (strcmp(file->name, template) != 0) file++;
    text filled = {0};
    for (const char *at = (const char *)file->source; *at;) {
        const char *const *pair = values;
        while (pair && *pair && strncmp(at, *pair, strlen(*pair)) != 0) pair += 2;
        if (pair && *pair) {
            text_printf(&filled, "%s", pair[1]);
            at += strlen(*pair);
        } else if (strncmp(at, "@FOOTHOLD@", strlen("@FOOTHOLD@")) == 0) {
            add_this_program(&filled);
            at += strlen("@FOOTHOLD@");
        } else {
            text_add(&filled, at++, 1);
        }
    }
    return text_take(&filled);
}

void template_add_file(init_plan *plan, const char *name, const char *template,
                       const char *const *values) {
    LIST_PUSH(&plan->files, (init_file){name, template_fill(template, values)});
}

char *config_quote(const char *path) {
    const char *quote = strchr(path, '"') ? "'" : strpbrk(path, " ,;#'") ? "\"" : "";
    return string_format("%s%s%s", quote, path, quote);
}

void command_add_path(text *command, const char *flag, const char *path) {
    text_printf(command, " %s%s", flag, *path == '-' ? "./" : "");
    text_add_shell_word(command, path);
}
