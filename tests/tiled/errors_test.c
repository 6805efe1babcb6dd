/* Every refusal names the file, the line and the cause. */
#include "support/scratch.h"
#include "support/test.h"
#include "tiled/loader.h"

#include <stdio.h>
#include <unistd.h>

/* In these maps of two cells, `body` begins on line 2. */
#define XML_HEAD                                                                                   \
    "<map orientation='orthogonal' width='2' height='1' tilewidth='8' tileheight='8'>\n"
#define XML(body) XML_HEAD body "</map>"
#define DATA(how, text) XML("<tileset firstgid='5'/><layer><data " how ">" text "</data></layer>")
#define CSV(text) DATA("encoding='csv'", text)
#define PACKED(method, text) DATA("encoding='base64' compression='" method "'", text)
#define OBJECT(rest) XML("<objectgroup><object " rest "</objectgroup>")
#define PROPERTY(rest) XML("<properties><property name='p' " rest "/></properties>")
#define JSON(body)                                                                                 \
    "{\"orientation\":\"orthogonal\",\"width\":2,\"height\":1,\"tilewidth\":8,\"tileheight\":8,"   \
    "\n" body "}"

static void expect_of(const char *path, fh_tiled_code code, const char *message) {
    fh_tiled_error error;
    assert_null(fh_tiled_load(path, &error));
    assert_contains(error.message, message);
    assert_int_equal(error.code, code);
    assert_null(fh_tiled_load(path, NULL));
}

static void expect(const char *content, fh_tiled_code code, const char *message) {
    expect_of(scratch_write("map", content), code, message);
}

static void malformed(const char *content, const char *message) {
    expect(content, FH_TILED_MALFORMED, message);
}

static void files_that_are_not_maps(void **state) {
    (void)state;
    expect_of(scratch_path("none"), FH_TILED_UNREADABLE, "none: cannot read the map: No such file");
    expect_of(SOURCE_DIR, FH_TILED_UNREADABLE, "Is a directory");
    expect_of(NULL, FH_TILED_UNREADABLE, "cannot read the map");
    malformed(" \n", "map:1: the file is empty");
    malformed("\x89PNG", "map:1: this is neither XML nor a JSON object");
    malformed("version https://git-lfs.github.com/spec/v1\n", "map:1: this is a Git LFS pointer");
    malformed("\xff\xfe{", "map:1: this JSON is in UTF-16");
    malformed("\n<tileset/>", "map:2: expected a map, but this is a \"tileset\"");
    malformed("{\"type\": \"world\"}", "map:1: expected a map, but this is a \"world\"");
    malformed(XML("<layer>\n"), "map:3: bad XML: mismatched tag");
    malformed(XML_HEAD "<lay", "map:2: bad XML: the file ends too soon");
    malformed(JSON("\n,"), "map:3: bad JSON");
    malformed(JSON("\"width\": 3"), "map:2: bad JSON: duplicate object key");
    malformed("<!DOCTYPE map [<!ENTITY a 'b'>]><map/>", "map:1: a DOCTYPE with declarations");
}

static void other_orientations_are_refused_by_name(void **state) {
    (void)state;
    expect("{\"orientation\": \"hexagonal\"}", FH_TILED_NOT_ORTHOGONAL,
           "map:1: the orientation is \"hexagonal\", and only");
    fh_tiled_error error;
    assert_null(fh_tiled_load(scratch_write("map", "<map orientation='oblique'/>"), &error));
    assert_string_equal(error.orientation, "oblique");
    malformed("<map/>", "map:1: the map has no \"orientation\"");
}

static void bad_values(void **state) {
    (void)state;
    malformed("<map orientation='orthogonal' width='1' height='1'/>", "has no \"tilewidth\"");
    malformed("<map orientation='orthogonal' width='0'/>", "\"width\" is \"0\", which is not 1 or");
    malformed(
        OBJECT("x='1,5'/>"),
        "map:2: \"x\" is \"1,5\", which is not a number from -1e9 to 1e9 (decimals take a point");
    malformed(OBJECT("y='nan'/>"), "map:2: \"y\" is \"nan\"");
    malformed(OBJECT("y='1e10'/>"), "map:2: \"y\" is \"1e10\"");
    malformed(OBJECT("id='1.5'/>"), "which is not a whole number");
    malformed(OBJECT("visible='no&#10;&#155;'/>"), "\"no?\?\?\", which is not true or false");
    malformed(OBJECT("gid='7'/>"), "map:2: tile number 7 is in no tileset");
    malformed(OBJECT(">\n<polygon points='0,0 1;2'/></object>"), "map:3: the polygon's points");
    malformed(PROPERTY("type='float' value='1e999'"), "map:2: \"p\" is \"1e999\"");
    malformed(PROPERTY("type='bool' value='2'"), "which is not true or false");
    malformed(PROPERTY("type='color' value='#12'"), "which is not a colour");
    malformed(XML("<tileset/>"), "map:2: the tileset has no \"firstgid\"");
    malformed(XML("<tileset firstgid='1' objectalignment='middle'/>"), "not an alignment");
}

static void json_faults_have_lines_too(void **state) {
    (void)state;
    malformed(JSON("\"class\": \"{\\\"{\", \"layers\": [\n{\"type\": \"objectgroup\", \"objects\": "
                   "[\n{},\n{\"x\": [1]}]}]"),
              "map:5: \"x\" is \"[...]\"");
    malformed(JSON("\"layers\": {}"), "map:1: \"layers\" must be a list");
    malformed(JSON("\"layers\": [1]"), "\"layers\" must be a list of objects");
    malformed(JSON("\"layers\": [{\"type\": \"tiles\"}]"), "map:2: \"type\" is \"tiles\"");
    malformed(JSON("\"layers\": [{\"type\": \"tilelayer\", \"data\": 1}]"), "map:2: \"data\" must");
    malformed(JSON("\"layers\": [{\"type\": \"tilelayer\", \"data\": [0, -1]}]"),
              "map:2: cell 2 of the tile data is \"-1\"");
}

static void bad_tile_data(void **state) {
    (void)state;
    malformed(CSV("5"), "map:2: the tile data ends after 1 of the 2 cells that its width and");
    malformed(CSV("5,5,\n5"), "map:3: the tile data has more than the 2 cells");
    malformed(CSV("\n5,\n5x"), "map:4: cell 2 of the tile data is \"5x\"");
    malformed(CSV("5,4294967296"), "is \"4294967296\", which is not a tile number");
    malformed(CSV("\n5\n5"), "map:3: a comma is missing after cell 1");
    malformed(CSV("5,4"), "map:2: tile number 4 is in no tileset");
    malformed(DATA("", "<tile/><tile/><tile/>"), "more than the 2 cells");
    malformed(DATA("encoding='hex'", "00"), "map:2: \"encoding\" is \"hex\"");
    malformed(PACKED("lzma", "AAAA"), "map:2: \"compression\" is \"lzma\"");
    malformed(PACKED("", "AAAA\nA!"), "map:3: the tile data is not base64 at \"!\"");
    malformed(PACKED("", "AAAAAA=="), "ends after 1 of the 2 cells");
    malformed(PACKED("gzip", "AAAAAA=="), "map:2: the gzip tile data is damaged");
    malformed(PACKED("zlib", "eJxjYIAAAAA="), "map:2: the zlib tile data is damaged");
    malformed(PACKED("zstd", "AAAAAA=="), "map:2: the zstd tile data is damaged");
    malformed(CSV("<chunk>5,5</chunk><chunk x='1'>5,5</chunk>"),
              "map:2: two chunks put a tile at column 1, row 0");
}

static void unpacking_stops_at_the_size_of_the_layer(void **state) {
    (void)state;
    /* Each holds a thousand cells. */
    malformed(PACKED("zlib", "eJztwTEBAAAAwqD1T20MH6AAAACAtwEPoAAB"), "more than the 2 cells");
    malformed(PACKED("zstd", "KLUv/WCgDk0AABAAAAEAm/cBFg=="), "more than the 2 cells");
}

static void faults_in_other_files_name_those_files(void **state) {
    (void)state;
    expect(XML("<tileset firstgid='1' source='gone.tsx'/>"), FH_TILED_UNREADABLE,
           "map:2: cannot read the tileset ");
    expect(OBJECT("template='gone.tx'/>"), FH_TILED_UNREADABLE, "gone.tx: No such file");
    scratch_write("art/bad.tsx", "<tileset tilewidth='8' tileheight='8'>\n\n<tile/></tileset>");
    malformed(XML("<tileset firstgid='1' source='art\\bad.tsx'/>"),
              "art/bad.tsx:3: the tile has no \"id\"");
    malformed(OBJECT("template='art/bad.tsx'/>"), "bad.tsx:1: expected a template");
    scratch_write("bare.tj", "{}");
    malformed(OBJECT("template='bare.tj'/>"), "bare.tj:1: the template has no object");
}

static void cycles_are_refused(void **state) {
    (void)state;
    scratch_write("t/a.tx", "<template><object template='b.tj'/></template>");
    scratch_write("t/b.tj", "{\"object\":\n{\"template\": \"../t/./a.tx\"}}");
    malformed(OBJECT("template='t/a.tx'/>"), "b.tj:2: the template ");
    scratch_write("c.tx", "<template><tileset firstgid='1' source='c.tsx'/><object/></template>");
    scratch_write("c.tsx",
                  "<tileset tilewidth='8' tileheight='8'><tile id='0'><objectgroup><object "
                  "template='c.tx'/></objectgroup></tile></tileset>");
    malformed(OBJECT("template='c.tx'/>"), "c.tx leads back to itself");

    /* Through a link, every turn of the cycle has a new path. */
    assert_int_equal(symlink(".", scratch_path("again")), 0);
    scratch_write("d.tx", "<template><object template='again/d.tx'/></template>");
    expect(OBJECT("template='d.tx'/>"), FH_TILED_TOO_LARGE, "one another more than 16 deep");
}

/* A file of `head` and `count` copies of `piece`. */
static const char *repeated(const char *head, const char *piece, int count) {
    FILE *file = fopen(scratch_write("long", ""), "w");
    fputs(head, file);
    for (int i = 0; i < count; i++) fputs(piece, file);
    assert_int_equal(fclose(file), 0);
    return scratch_path("long");
}

static void limits_are_enforced(void **state) {
    (void)state;
    expect_of(repeated(XML_HEAD, "<group>", 100000), FH_TILED_TOO_LARGE,
              "long:2: nested more than 128 deep");
    expect_of(repeated("{\"a\":", "[", 100000), FH_TILED_TOO_LARGE, "long:1: nested more");
    expect(XML("<layer width='100000' height='100000'><data encoding='csv'>1</data></layer>"),
           FH_TILED_TOO_LARGE, "map:2: 100000 by 100000 cells take the map past its limit");
    const char *huge = scratch_write("huge", "<map");
    assert_int_equal(truncate(huge, (64 << 20) + 1), 0);
    expect_of(huge, FH_TILED_TOO_LARGE, "huge: the file is larger than 64 MiB");
}

static void json_nests_as_deep_as_the_limit_and_no_deeper(void **state) {
    (void)state;
    for (int depth = 128; depth <= 129; depth++) {
        char opens[129] = "", closes[129] = "", content[512];
        memset(opens, '[', (size_t)depth - 1);
        memset(closes, ']', (size_t)depth - 1);
        snprintf(content, sizeof content, JSON("\"a\": %s%s"), opens, closes);
        const fh_tiled_map *map = fh_tiled_load(scratch_write("map", content), NULL);
        assert_int_equal(map != NULL, depth == 128);
        fh_tiled_free(map);
    }
}

static void the_number_of_files_is_limited(void **state) {
    (void)state;
    FILE *file = fopen(scratch_write("many", ""), "w");
    fputs(XML_HEAD "<objectgroup>", file);
    /* Twelve choices between two links spell 4096 paths to one template. */
    scratch_write("one.tx", "<template><object/></template>");
    assert_true(symlink(".", scratch_path("0")) == 0 && symlink(".", scratch_path("1")) == 0);
    for (int i = 0; i < 4096; i++) {
        fputs("<object template='", file);
        for (int bit = 0; bit < 12; bit++) fprintf(file, "%d/", i >> bit & 1);
        fputs("one.tx'/>", file);
    }
    fputs("\n<object template='one.tx'/></objectgroup></map>", file);
    assert_int_equal(fclose(file), 0);
    expect_of(scratch_path("many"), FH_TILED_TOO_LARGE, "many:3: the map refers to more than 4096");
}

/* Checked on the loader, because a map that reached the limit would use a gibibyte. */
static void memory_is_limited(void **state) {
    (void)state;
    tiled_loader loader = {.site = {"map", 7}, .memory = TILED_MAX_MEMORY - 16};
    assert_non_null(tiled_keep(&loader, 2, 8));
    assert_null(tiled_keep(&loader, 1, 1));
    assert_string_equal(loader.error.message, "map:7: the map needs more than 1024 MiB of memory");
    tiled_release(loader.kept);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_that_are_not_maps),
        cmocka_unit_test(other_orientations_are_refused_by_name),
        cmocka_unit_test(bad_values),
        cmocka_unit_test(json_faults_have_lines_too),
        cmocka_unit_test(bad_tile_data),
        cmocka_unit_test(unpacking_stops_at_the_size_of_the_layer),
        cmocka_unit_test(faults_in_other_files_name_those_files),
        cmocka_unit_test(cycles_are_refused),
        cmocka_unit_test(limits_are_enforced),
        cmocka_unit_test(json_nests_as_deep_as_the_limit_and_no_deeper),
        cmocka_unit_test(the_number_of_files_is_limited),
        cmocka_unit_test(memory_is_limited),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
