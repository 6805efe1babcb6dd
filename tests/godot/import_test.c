/* What is copied, and when it is imported again. stand_in.sh plays Godot, and counts the imports.
 */
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <utime.h>

#include "base/cache.h"
#include "base/file.h"
#include "base/path.h"
#include "base/tree.h"
#include "support/scratch.h"
#include "support/test.h"
#include "target/godot/import.h"

#define STAND_IN (SOURCE_DIR "/tests/godot/stand_in.sh")
#define FORMAT(...) scratch_keep(string_format(__VA_ARGS__))
#define PLUGINS                                                                                    \
    "config_version=5\n[editor_plugins]\nenabled=PackedStringArray(\"res://addons/p\")\n"

static const char *folder, *engine;
static struct project project;
static game_info info;
static struct error error;

static const char *in_case(const char *name) {
    return FORMAT("%s/%s", folder, name);
}

static const char *in_game(const char *name) {
    return FORMAT("%s/%s", project.game, name);
}

static const char *in_copy(const char *name) {
    return FORMAT("%s/%s", scratch_keep(godot_copy_folder(&project, engine)), name);
}

/* NULL removes it. */
static void put(const char *name, const char *content) {
    if (content)
        scratch_write(in_game(name), content);
    else
        assert_true(tree_remove(in_game(name), &error));
}

static int new_case(void **state) {
    static int count;
    folder = scratch_keep(path_absolute(scratch_path(FORMAT("%d", ++count))));
    engine = STAND_IN;
    project = (struct project){.game = (char *)in_case("game"), .folder = (char *)folder};
    setenv("CASE", folder, true);
    setenv("XDG_CACHE_HOME", in_case("cache"), true);
    setenv("HOME", in_case("home"), true);
    scratch_write(in_case("imports"), "");
    put("project.godot", "config_version=5\n");
    put("art/hero.png", "pixels");
    (void)state;
    return 0;
}

static bool try_import(void) {
    game_info_free(&info);
    info = (game_info){0};
    return godot_import(&project, engine, &info, &error);
}

/* Returns how many times Godot has imported since the last call. */
static size_t import(void) {
    if (!try_import()) fail_msg("%s", error.message);
    size_t count = strlen(scratch_read(in_case("imports")));
    scratch_write(in_case("imports"), "");
    return count;
}

static const char *refusal(void) {
    assert_false(try_import());
    return error.message;
}

static const char *only_warning(void) {
    assert_int_equal(info.warnings.count, 1);
    return info.warnings.items[0];
}

static void count_file(const char *path, const struct stat *about, void *count) {
    (void)path, (void)about;
    ++*(size_t *)count;
}

static size_t files_in(const char *path) {
    size_t count = 0;
    tree_visit(path, count_file, &count);
    return count;
}

static int status_of(pid_t child) {
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void an_edit_costs_an_import_only_if_an_import_reads_it(void **state) {
    (void)state;
    /* Each is made on top of the last. */
    static const struct {
        const char *name, *content;
        size_t imports;
    } edits[] = {
        {"a.gd", "extends Node\nvar x = 1\n", 0},
        {"a.gd", "extends Node2D\nvar x = 2 # class_name B\n", 0},
        {"a.gd", "class_name A\nextends Node\nvar x = 1\n", 1},
        {"a.gd", "# Hero.\nclass_name A\nextends Node\nvar x = 2\nclass B extends Node:\n\tpass",
         0},
        {"a.gd", "class_name A\nextends Node2D\n", 1},
        {"a.gd", "extends Node2D; class_name B\n", 1},
        {"a.gd", "\"\"\"\nextends Node2D; class_name B\n\"\"\"", 1},
        {"a.gd", "\xEF\xBB\xBF@icon('i') class_name \\\r\n\tC\r\n", 1},
        {"a.gd", "\xEF\xBB\xBF@icon('i') class_name \\\r\n\tD\r\n", 1},
        {"a.gd", NULL, 1},
        {"tool.gd", "@tool\nvar x = 1\n", 1},
        {"tool.gd", "@tool\nvar x = 2\n", 1},
        {"tool.gd.uid", "uid://a", 1},
        {"tool.gd.uid", "uid://b", 1},
        {"a.tscn", "[gd_scene format=3]\n[ext_resource uid=\"uid://a\"]\n", 0},
        {"a.tscn", "[gd_scene load_steps=2 uid=\"uid://c\"]\n", 1},
        {"a.tscn", "[gd_scene load_steps=3 uid=\"uid://c\"]\n[node]\n", 0},
        {"a.tscn", "[gd_scene load_steps=3 uid=\"uid://d\"]\n[node]\n", 1},
        {"a.tscn", NULL, 1},
        {"levels/1.json", "[1]", 0},
        {"levels", NULL, 0},
        {"levels", "now a file", 1},
        {"art/hero.png", "pixelz", 1},
        {"art/hero.png.import", "[params]", 1},
        {"art/.gdignore", "", 1},
        {"override.cfg", "[a]", 1},
        {"project.godot", PLUGINS, 2},
        {"map.json", "[2]", 2},
        {"addons/p/helper.gd", "static func f(): pass", 2},
        {"b.gd", "extends Node", 0},
    };
    assert_int_equal(import(), 1);
    assert_int_equal(import(), 0);
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        uint64_t build = info.build;
        put(edits[i].name, edits[i].content);
        size_t imports = import();
        if (imports != edits[i].imports) fail_msg("edit %zu cost %zu imports", i, imports);
        assert_int_not_equal(info.build, build);
        if (edits[i].content)
            assert_string_equal(scratch_read(in_copy(edits[i].name)), edits[i].content);
        else
            assert_int_not_equal(access(in_copy(edits[i].name), F_OK), 0);
    }
}

static void a_moved_class_or_a_new_engine_costs_an_import(void **state) {
    (void)state;
    put("a.gd", "class_name A\n");
    import();
    assert_int_equal(rename(in_game("a.gd"), in_game("b.gd")), 0);
    assert_int_equal(import(), 1);
    uint64_t build = info.build;
    scratch_write(in_case("answer.sh"), "version=4.5.stable");
    assert_int_equal(import(), 1);
    assert_int_not_equal(info.build, build);
}

static void only_unchanged_plain_assets_outlast_an_import(void **state) {
    (void)state;
    static const char *const assets[] = {"same.png", "edited.png", "tuned.png",
                                         "gone.png", "twin.png",   "model.glb"};
    for (size_t i = 0; i < COUNT_OF(assets); i++) put(assets[i], "old");
    put("art/twin.png", "old");
    scratch_write(in_case("import.sh"), "for f in *.png *.glb; do : >.godot/imported/$f-0a.md5; "
                                        "done; : >made.translation; rm \"$CASE/import.sh\"");
    import();
    assert_int_equal(files_in(in_copy(".godot")), COUNT_OF(assets));
    put("edited.png", "new");
    put("tuned.png.import", "[params]");
    put("gone.png", NULL);
    put("art/twin.png", "new");
    import();
    assert_true(file_exists(in_copy(".godot/imported/same.png-0a.md5")));
    assert_int_equal(files_in(in_copy(".godot")), 1);
    assert_false(file_exists(in_copy("made.translation")));
    put("project.godot", "config_version=5\n[importer_defaults]\n");
    import();
    assert_int_equal(files_in(in_copy(".godot")), 0);
}

static void what_is_not_the_game_is_left_out(void **state) {
    (void)state;
    setenv("XDG_CACHE_HOME", in_game("cache"), true);
    put("out/level.txt", "the user's");
    import();
    uint64_t build = info.build;
    static const char *const others[] = {".git/HEAD",
                                         ".godot/uid_cache.bin",
                                         "foothold.ini",
                                         "routes/a.replay",
                                         "foothold-out/sweep.csv",
                                         "out/report.html",
                                         "hero.gd~",
                                         "check.log",
                                         "out/unfinished/0123456789abcdef-3"};
    for (size_t i = 0; i < COUNT_OF(others); i++) put(others[i], "x");
    put("out/.foothold-files", "0123456789abcdef report.html\n");
    assert_int_equal(import(), 0);
    assert_int_equal(info.build, build);
    assert_int_equal(files_in(in_copy("")), 3);
    assert_true(file_exists(in_copy("out/level.txt")));
}

static void the_build_is_of_the_content_and_the_adapter(void **state) {
    (void)state;
    project.adapter = "adapter.gd";
    assert_contains(refusal(), "adapter.gd");
    scratch_write(in_case("adapter.gd"), "one");
    import();
    uint64_t build = info.build;
    assert_int_equal(rename(project.game, in_case("elsewhere")), 0);
    project.game = (char *)in_case("elsewhere");
    import();
    assert_int_equal(info.build, build);
    scratch_write(in_case("adapter.gd"), "two");
    import();
    assert_int_not_equal(info.build, build);
}

static void links_are_copied_as_files_and_nothing_is_written_through_them(void **state) {
    (void)state;
    const char *odd = "a \"b\"\n-\xFF$(c).txt";
    put(odd, "odd");
    scratch_write(in_case("shared/lib.gd"), "shared");
    static const char *const links[][2] = {{"../shared", "lib"},    {"../shared/lib.gd", "one.gd"},
                                           {"nowhere", "dangling"}, {"loop", "loop"},
                                           {".", "art/self"},       {"..", "art/root"},
                                           {"..", "above"}};
    for (size_t i = 0; i < COUNT_OF(links); i++)
        assert_int_equal(symlink(links[i][0], in_game(links[i][1])), 0);
    assert_int_equal(mkfifo(in_game("pipe"), 0600), 0);
    scratch_write(in_case("import.sh"), "echo ' changed' | tee -a one.gd >>lib/lib.gd");
    import();
    assert_string_equal(scratch_read(in_copy(odd)), "odd");
    assert_string_equal(scratch_read(in_copy("lib/lib.gd")), "shared changed\n");
    assert_string_equal(scratch_read(in_case("shared/lib.gd")), "shared");
    assert_int_equal(files_in(in_copy("")), 5);
    assert_int_equal(files_in(project.game), 3);
    assert_false(folder_exists(in_case("home")));
    scratch_write(in_case("shared/lib.gd"), "edited");
    import();
    assert_string_equal(scratch_read(in_copy("one.gd")), "edited");
}

static void a_damaged_cache_is_made_again(void **state) {
    (void)state;
    scratch_write(in_case("import.sh"), ": >.godot/uid_cache.bin");
    import();
    assert_int_equal(unlink(in_copy(".godot/uid_cache.bin")), 0);
    assert_int_equal(import(), 1);
    assert_int_equal(truncate(in_copy("../state"), 40), 0);
    assert_int_equal(import(), 1);
    assert_int_equal(import(), 0);
}

static void an_import_that_was_killed_is_done_again(void **state) {
    (void)state;
    import();
    cache_release();
    put("art/hero.png", "new");
    scratch_write(in_case("import.sh"),
                  "rm \"$CASE/import.sh\"; : >.godot/imported/hero.png-0a.ctex; kill -9 $PPID");
    pid_t child = fork();
    if (child == 0) _exit(try_import());
    assert_true(WIFSIGNALED(status_of(child)));
    assert_int_equal(import(), 2);
    assert_int_equal(files_in(in_copy(".godot")), 0);
}

static void runs_at_once_share_one_import(void **state) {
    (void)state;
    scratch_write(in_case("import.sh"), "sleep 0.2");
    pid_t child = fork();
    if (child == 0) _exit(!try_import());
    assert_true(try_import());
    assert_int_equal(status_of(child), 0);
    assert_int_equal(import(), 1);
}

static void a_run_waits_to_change_a_copy_that_is_in_use(void **state) {
    (void)state;
    put("a.gd", "old");
    import();
    put("a.gd", "new");
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) _exit(dup2(ends[1], STDERR_FILENO) < 0 || !try_import());
    close(ends[1]);
    char said[200] = "";
    assert_true(read(ends[0], said, sizeof said - 1) > 0);
    assert_contains(said, "waiting for another run");
    assert_string_equal(scratch_read(in_copy("a.gd")), "old");
    cache_release();
    assert_int_equal(status_of(child), 0);
    assert_string_equal(scratch_read(in_copy("a.gd")), "new");
    close(ends[0]);
}

static void a_copy_that_does_not_fit_says_so(void **state) {
    (void)state;
    put("big.png", FORMAT("%5000s", ""));
    struct rlimit was;
    getrlimit(RLIMIT_FSIZE, &was);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4096, was.rlim_max});
    bool imported = try_import();
    setrlimit(RLIMIT_FSIZE, &was);
    assert_false(imported);
    assert_contains(error.message, FORMAT("%s: cannot copy this", in_game("big.png")));
    assert_contains(error.message, "XDG_CACHE_HOME");
    assert_int_equal(import(), 1);
    assert_int_equal(strlen(scratch_read(in_copy("big.png"))), 5000);
}

static void a_second_pass_mends_what_it_can(void **state) {
    (void)state;
    scratch_write(in_case("import.sh"), "rm \"$CASE/import.sh\"; : >project.godot; kill -SEGV $$");
    assert_int_equal(import(), 2);
    assert_string_equal(scratch_read(in_copy("project.godot")), "config_version=5\n");
    assert_int_equal(info.warnings.count, 0);

    put("art/hero.png", "torn");
    scratch_write(in_case("import.sh"), "echo valid=false >art/hero.png.import\n"
                                        "echo ERROR: Bad header in $PWD/art/hero.png");
    for (int run = 0; run < 2; run++) {
        assert_int_equal(import(), run ? 0 : 2);
        assert_contains(only_warning(), FORMAT("Bad header in %s", in_game("art/hero.png")));
    }

    put("art/hero.png", "worse");
    scratch_write(in_case("import.sh"), "printf '\\033[1mERROR:\\033[0m No.\\n'; exit 3");
    for (int run = 0; run < 2; run++) {
        assert_contains(refusal(), "does not import: Godot exited with status 3");
        assert_contains(error.message, "\n  ERROR: No.");
    }
}

static void a_wrong_engine_is_named(void **state) {
    (void)state;
    static const char *const answers[][2] = {
        {"version=3.5.2.stable", "is Godot 3.5.2.stable, and Foothold needs Godot 4"},
        {"version=4.1.stable help=", "is Godot 4.1.stable, which has no --import"},
        {"echo no libX11; exit 127", "exited with status 127:\nno libX11"},
        {"version='GNU bash 5.2'", "does not seem to be Godot"},
        {"exec ~/godot", "Give it Godot's full path"}};
    for (size_t i = 0; i < COUNT_OF(answers); i++) {
        scratch_write(in_case("answer.sh"), answers[i][0]);
        assert_contains(refusal(), answers[i][1]);
    }
    engine = in_case("absent");
    assert_contains(refusal(), "absent: cannot run this as Godot: No such file");
}

static void what_is_unsupported_is_named(void **state) {
    (void)state;
    put("addons/p/Wrapper.cs", "");
    put("addons/p/example.tscn", "[ext_resource path=\"res://addons/p/Wrapper.cs\"]");
    import();
    assert_int_equal(info.warnings.count, 0);
    put("Game.csproj", "");
    import();
    assert_contains(only_warning(), "res://Game.csproj is for C#");
    put("Game.csproj", NULL);
    put("bin/fast.gdextension", "");
    import();
    assert_contains(only_warning(), "res://bin/fast.gdextension is a GDExtension");
    put("bin", NULL);
    put("project.godot", "config_version=5\nconfig/features=PackedStringArray(\"4.10\")\n");
    import();
    assert_contains(only_warning(), "saved by Godot 4.10, but is run by 4.4.1");

    put("hero.tscn", "[ext_resource path=\"res://Hero.cs\"]");
    assert_contains(refusal(), FORMAT("%s: uses a C# script", in_game("hero.tscn")));
    put("project.godot", "config_version=4\n");
    assert_contains(refusal(), "a project of Godot 3");
    put("project.godot", NULL);
    assert_contains(refusal(), in_game("project.godot"));
}

static void the_cache_finds_a_place_without_a_home(void **state) {
    (void)state;
    assert_string_equal(scratch_keep(cache_folder()), in_case("cache/foothold"));
    scratch_write(in_case("home/file"), "");
    setenv("XDG_CACHE_HOME", "relative", true);
    assert_string_equal(scratch_keep(cache_folder()), in_case("home/.cache/foothold"));
    setenv("XDG_CACHE_HOME", in_case("home/file/cache"), true);
    setenv("HOME", in_case("absent"), true);
    setenv("TMPDIR", folder, true);
    const char *last_resort = in_case(FORMAT("foothold-%u", geteuid()));
    assert_int_equal(symlink("home", last_resort), 0);
    assert_contains(refusal(), "is not a folder of this user's");
    assert_int_equal(unlink(last_resort), 0);
    assert_int_equal(import(), 1);
    assert_contains(in_copy(""), last_resort);
    assert_false(folder_exists(in_case("absent")));
}

static void old_entries_are_pruned(void **state) {
    (void)state;
    const time_t day = 24 * 60 * 60;
    const char *other = scratch_write(in_case("cache/foothold/not-an-entry/file"), "");
    const char *locks[25];
    for (size_t i = 0; i < COUNT_OF(locks); i++) {
        locks[i] = scratch_write(in_case(FORMAT("cache/foothold/old-%zu/foothold.lock", i)), "");
        time_t used = time(NULL) - (time_t)(i + 1) * day;
        assert_int_equal(utime(locks[i], &(struct utimbuf){used, used}), 0);
    }
    import();
    for (size_t i = 0; i < COUNT_OF(locks); i++) assert_int_equal(file_exists(locks[i]), i < 19);
    time_t long_ago = time(NULL) - 31 * day;
    assert_int_equal(utime(locks[0], &(struct utimbuf){long_ago, long_ago}), 0);
    assert_int_equal(import(), 0);
    assert_false(folder_exists(in_case("cache/foothold/old-0")));
    assert_true(file_exists(other));
}

static void an_edit_that_keeps_the_size_and_time_is_seen(void **state) {
    (void)state;
    put("a.gd", "var x = 1");
    struct stat was;
    assert_int_equal(stat(in_game("a.gd"), &was), 0);
    sleep(3); /* until the file is known by its times alone */
    import();
    assert_int_equal(truncate(in_game("a.gd"), was.st_size - 1), 0);
    assert_true(file_append(in_game("a.gd"), "2", 1, &error));
    assert_int_equal(
        utimensat(0, in_game("a.gd"), (struct timespec[]){was.st_atim, was.st_mtim}, 0), 0);
    assert_int_equal(import(), 0);
    assert_string_equal(scratch_read(in_copy("a.gd")), "var x = 2");
}

#define CASE(name) cmocka_unit_test_setup(name, new_case)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(an_edit_costs_an_import_only_if_an_import_reads_it),
        CASE(a_moved_class_or_a_new_engine_costs_an_import),
        CASE(only_unchanged_plain_assets_outlast_an_import),
        CASE(what_is_not_the_game_is_left_out),
        CASE(the_build_is_of_the_content_and_the_adapter),
        CASE(links_are_copied_as_files_and_nothing_is_written_through_them),
        CASE(a_damaged_cache_is_made_again),
        CASE(an_import_that_was_killed_is_done_again),
        CASE(runs_at_once_share_one_import),
        CASE(a_run_waits_to_change_a_copy_that_is_in_use),
        CASE(a_copy_that_does_not_fit_says_so),
        CASE(a_second_pass_mends_what_it_can),
        CASE(a_wrong_engine_is_named),
        CASE(what_is_unsupported_is_named),
        CASE(the_cache_finds_a_place_without_a_home),
        CASE(old_entries_are_pruned),
        CASE(an_edit_that_keeps_the_size_and_time_is_seen),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    game_info_free(&info);
    return failures;
}
