#include "init/match.h"

#include <regex.h>
#include <string.h>

static void compile(regex_t *compiled, const char *pattern, int flags) {
    if (strncmp(pattern, "(?i)", strlen("(?i)")) == 0) {
        pattern += strlen("(?i)");
        flags |= REG_ICASE;
    }
    int failure = regcomp(compiled, pattern, REG_EXTENDED | REG_NEWLINE | flags);
    if (failure == REG_ESPACE) memory_exhausted();
    if (failure) abort();
}

bool match_any(const char *subject, const char *pattern) {
    regex_t compiled;
    compile(&compiled, pattern, REG_NOSUB);
    bool found = regexec(&compiled, subject, 0, NULL, 0) == 0;
    regfree(&compiled);
    return found;
}

char *match_first(const char *subject, const char *pattern) {
    string_list found = {0};
    match_all(subject, pattern, &found);
    char *first = found.count ? string_copy(found.items[0]) : NULL;
    string_list_free(&found);
    return first;
}

void match_all(const char *subject, const char *pattern, string_list *found) {
    regex_t compiled;
    compile(&compiled, pattern, 0);
    regmatch_t spans[2];
    for (const char *at = subject; *at; at += spans[0].rm_eo ? spans[0].rm_eo : 1) {
        int flags = at == subject || at[-1] == '\n' ? 0 : REG_NOTBOL;
        if (regexec(&compiled, at, COUNT_OF(spans), spans, flags) != 0) break;
        if (spans[1].rm_so < 0) continue;
        char *group =
            string_format("%.*s", (int)(spans[1].rm_eo - spans[1].rm_so), at + spans[1].rm_so);
        if (string_list_find(found, group) < 0) string_list_add(found, group);
        free(group);
    }
    regfree(&compiled);
}
