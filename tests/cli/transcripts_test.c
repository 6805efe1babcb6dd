/* The whole output of the main commands, against the files in transcripts/. In those, a line that
 * begins with "$ " is run by the shell, and the lines below it are what it printed. Each file
 * starts in a new project of the game in study/stride.c, which is small enough to be searched to
 * the end.
 *
 * After a change that is meant, or to fill in a new command, run this and read the diff:
 *
 *     UPDATE_TRANSCRIPTS=1 ctest --test-dir build -R '^transcripts$' */
#include <glob.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/path.h"
#include "support/cli.h"

#define PROMPT "$ "

/* What depends on the clock, on paths, or on how a check spends its ticks. The first group is
 * replaced. */
static const char *const varying[][2] = {
    {"(^ +\\.\\.\\. [^\n]*\n)", ""},
    {" -I([^ ]+)", "#"},
    {"routes? in (/[^\n]*)/routes", "#"},
    {" in ([0-9.]+) s; see", "#"},
    {"([0-9][0-9.]*[kM]?) (ticks|states|places|cells|pairs)", "#"}};

static const char *normalized(const char *printed) {
    for (size_t i = 0; i < COUNT_OF(varying); i++) {
        regex_t pattern;
        assert_int_equal(regcomp(&pattern, varying[i][0], REG_EXTENDED | REG_NEWLINE), 0);
        text out = {0};
        for (regmatch_t at[2]; regexec(&pattern, printed, 2, at, 0) == 0; printed += at[1].rm_eo)
            text_printf(&out, "%.*s%s", (int)at[1].rm_so, printed, varying[i][1]);
        text_printf(&out, "%s", printed);
        printed = scratch_keep(text_take(&out));
        regfree(&pattern);
    }
    return printed;
}

/* With saved routes, so that no search chooses the figures of a level that passes. */
static const char *new_project(const char *name) {
    for (const char *const *level = WORDS("3", "6", "7"); *level; level++)
        scratch_write(FORMAT("%s/routes/%s.replay", name, *level),
                      FORMAT("foothold replay 1\ngame stride\nlevel %s\nseed 1\nparam AIR 10\n"
                             "param LIFT 0\nparam GRIP 1\nparam HAT 0\ninputs\n5 right\n"
                             "1 right jump\n%d right\nend won %d\n",
                             *level, **level - '0' + 3, **level - '0' + 9));
    const char *config = FORMAT("[game]\nmodule = %s\nlevels = 3, 6, 7\n", TEST_GAME("stride"));
    return scratch_keep(path_folder(scratch_write(FORMAT("%s/foothold.ini", name), config)));
}

static const char *played(const char *transcript, const char *folder) {
    const char *path =
        FORMAT("PATH=%s:%s", scratch_keep(path_folder(FOOTHOLD_PROGRAM)), getenv("PATH"));
    text out = {0};
    for (const char *line = transcript; *line; line += *line == '\n') {
        const char *typed = FORMAT("%.*s", (int)strcspn(line, "\n"), line);
        line += strlen(typed);
        if (strstr(typed, PROMPT) != typed) continue;
        const cli_run *run = cli_wait(cli_start(
            WORDS("-c", FORMAT("exec 2>&1; %s", typed + strlen(PROMPT))),
            (cli_options){.folder = folder, .environment = WORDS(path), .program = "sh"}));
        text_printf(&out, "%s%s\n%s", out.count ? "\n" : "", typed, normalized(run->out));
        if (run->status) text_printf(&out, "[exit %d]\n", run->status);
    }
    return scratch_keep(text_take(&out));
}

static void each_transcript_is_what_its_commands_print(void **state) {
    (void)state;
    glob_t files;
    assert_int_equal(glob(SOURCE_DIR "/tests/cli/transcripts/*.txt", 0, NULL, &files), 0);
    size_t differing = 0;
    for (char **path = files.gl_pathv; *path; path++) {
        const char *kept = scratch_read(*path), *now = played(kept, new_project(path_name(*path)));
        if (strcmp(kept, now) == 0) continue;
        if (getenv("UPDATE_TRANSCRIPTS")) {
            assert_true(file_write(*path, now, strlen(now), &(struct error){0}));
            continue;
        }
        differing++;
        const cli_run *diff = cli_wait(cli_start(WORDS("-u", *path, scratch_write("now", now)),
                                                 (cli_options){.program = "diff"}));
        fputs(diff->out, stderr);
    }
    globfree(&files);
    if (differing) fail_msg("%zu differ; if that is meant, set UPDATE_TRANSCRIPTS=1", differing);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_transcript_is_what_its_commands_print)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
