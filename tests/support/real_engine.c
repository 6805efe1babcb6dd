#include "support/real_engine.h"

#include <stdio.h>

#include "base/file.h"
#include "base/path.h"
#include "project/project.h"

bool real_engine_set_up(const char *needed) {
    if (!file_exists(needed)) {
        fprintf(stderr, "There is no %s. Run ./dev engines.\n", needed);
        if (getenv("FOOTHOLD_NEED_ENGINES")) exit(EXIT_FAILURE);
        return false;
    }
    setenv("XDG_CACHE_HOME", BUILD_DIR "/tests/cache", true);
    setenv("HOME", scratch_keep(path_folder(scratch_write("home/.profile", ""))), true);
    unsetenv("XDG_CONFIG_HOME");
    unsetenv("XDG_DATA_HOME");
    return true;
}

const char *real_engine_project(const char *key, const char *game, const char *adapter,
                                const char *more) {
    static int count;
    const char *folder = scratch_path(FORMAT("project-%d", ++count));
    scratch_write(scratch_keep(path_join(folder, path_name(adapter))),
                  scratch_read(scratch_keep(path_join(game, adapter))));
    scratch_write(scratch_keep(path_join(folder, PROJECT_FILE)),
                  FORMAT("[game]\n%s = %s\nadapter = %s\n%s", key, game, path_name(adapter), more));
    return folder;
}

const char *real_engine_shapes(const cli_run *run) {
    const char *data = strstr(scratch_read(cli_file(run, "report.html")), "id=\"data\">");
    assert_non_null(data);
    json_t *page = json_loads(strchr(data, '{'), JSON_DISABLE_EOF_CHECK, NULL);
    const json_t *picture = json_array_get(json_object_get(page, "pictures"), 0);
    assert_true(json_is_null(json_object_get(picture, "trouble")));
    const char *digits = json_text(picture, "shapes");
    const char *file =
        scratch_write("shapes", FORMAT("%s%.*s", digits, (int)(-strlen(digits) % 4), "=="));
    json_decref(page);
    const char *script = "base64 -d \"$0\" | od -An -v -tf4 | tr -s ' \\n' ' '";
    return cli_wait(cli_start(WORDS("-c", script, file), (cli_options){.program = "sh"}))->out;
}
