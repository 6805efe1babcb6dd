/* What maps mean. level.tmx and level.tmj are one level, and each uses the other format's tileset
 * and template, so the same tests run on both. */
#include "support/scratch.h"
#include "support/test.h"

#include <foothold/tiled.h>

#include <locale.h>
#include <stdlib.h>

#define MAPS SOURCE_DIR "/tests/tiled/maps/"
#define assert_box(got, ...) check_box((got), (fh_box){__VA_ARGS__}, 0, __LINE__)
#define assert_box_near(got, ...) check_box((got), (fh_box){__VA_ARGS__}, 1e-3, __LINE__)

static void check_box(fh_box got, fh_box want, double within, int line) {
    check_near(got.x, want.x, within, __FILE__, line);
    check_near(got.y, want.y, within, __FILE__, line);
    check_near(got.w, want.w, within, __FILE__, line);
    check_near(got.h, want.h, within, __FILE__, line);
}

static const fh_tiled_map *load(const char *path) {
    fh_tiled_error error;
    const fh_tiled_map *map = fh_tiled_load(path, &error);
    assert_string_equal(error.message, "");
    assert_non_null(map);
    return map;
}

/* A test's state is a map's path until this makes it the map. */
static int open_map(void **state) {
    *state = (void *)load(*state);
    return 0;
}

static int close_map(void **state) {
    fh_tiled_free(*state);
    return 0;
}

static fh_box first_shape_of(const fh_tiled_layer *layer, int column, int row) {
    const fh_tiled_cell *cell = fh_tiled_cell_at(layer, column, row);
    return fh_tiled_place_box(fh_tiled_cell_placement(layer, cell), cell->tile->shapes[0].box);
}

static fh_box drawn_box_of(const fh_tiled_layer *layer, const fh_tiled_cell *cell) {
    fh_box whole = {0, 0, cell->tile->source.w, cell->tile->source.h};
    return fh_tiled_place_box(fh_tiled_cell_placement(layer, cell), whole);
}

static void map_has_its_size_and_layers_in_order(void **state) {
    const fh_tiled_map *map = *state;
    static const char *const names[] = {"flips",   "outer", "inner", "moved",
                                        "carried", "sky",   "things"};
    assert_int_equal(map->layer_count, 7);
    for (size_t i = 0; i < 7; i++) assert_string_equal(map->layers[i].name, names[i]);
    assert_box(map->bounds, 0, 0, 64, 48);
    assert_string_equal(map->class_name, "cave");
    assert_int_equal(map->background, 0xff102030);
    assert_int_equal(map->object_count, 13);
    assert_null(fh_tiled_find_layer(map, "none"));
    assert_null(fh_tiled_find_object(map, 99));
    const fh_tiled_layer *sky = fh_tiled_find_layer(map, "sky");
    assert_string_equal(sky->image, MAPS "sky.png");
    assert_true(sky->kind == FH_TILED_IMAGE_LAYER && sky->repeat_x && !sky->repeat_y);
    assert_null(fh_tiled_cell_at(sky, 0, 0));
}

static void flips_carry_collision_shapes_with_them(void **state) {
    const fh_tiled_layer *layer = fh_tiled_find_layer(*state, "flips");
    assert_box(first_shape_of(layer, 0, 0), 1, 10, 4, 6);
    assert_box(first_shape_of(layer, 1, 0), 16 + 11, 10, 4, 6);
    assert_box(first_shape_of(layer, 2, 0), 32 + 1, 0, 4, 6);
    assert_box(first_shape_of(layer, 3, 0), 48 + 11, 0, 4, 6);
    assert_box(first_shape_of(layer, 0, 1), 10, 16 + 1, 6, 4);
    assert_box(first_shape_of(layer, 1, 1), 16, 16 + 1, 6, 4);
    assert_box(first_shape_of(layer, 2, 1), 32 + 10, 16 + 11, 6, 4);
    assert_box(first_shape_of(layer, 3, 1), 48, 16 + 11, 6, 4);
    assert_box(first_shape_of(layer, 0, 2), 1, 32 + 10, 4, 6);
    assert_int_equal(fh_tiled_cell_at(layer, 1, 1)->flips,
                     FH_TILED_FLIP_X | FH_TILED_FLIP_DIAGONAL);
    assert_int_equal(fh_tiled_cell_at(layer, 0, 2)->flips, FH_TILED_ROTATE_120);
    assert_null(fh_tiled_cell_at(layer, 1, 2)); /* a flag with no tile */
    assert_null(fh_tiled_cell_at(layer, 4, 0));
}

static void tiles_know_their_image_and_animation(void **state) {
    const fh_tiled_layer *layer = fh_tiled_find_layer(*state, "flips");
    const fh_tiled_tile *water = fh_tiled_cell_at(layer, 2, 2)->tile;
    assert_string_equal(water->class_name, "water");
    assert_string_equal(water->image, MAPS "parts/ground.png");
    assert_box(water->source, 19, 19, 16, 16);
    assert_int_equal(water->frame_count, 2);
    assert_ptr_equal(water->frames[0].tile, water);
    assert_int_equal(water->frames[1].tile->id, 6);
    assert_near(water->frames[1].seconds, 0.125, 0);

    const fh_tiled_cell *tree = fh_tiled_cell_at(layer, 3, 2);
    assert_box(tree->tile->source, 5, 6, 20, 40);
    assert_box(fh_tiled_cell_box(layer, tree), 48, 32, 16, 16);
    assert_box(drawn_box_of(layer, tree), 48 + 2, 48 - 40 - 4, 20, 40);
}

static void groups_pass_on_offsets_and_looks(void **state) {
    const fh_tiled_layer *moved = fh_tiled_find_layer(*state, "moved");
    assert_string_equal(moved->group->group->name, "outer");
    assert_box(fh_tiled_cell_box(moved, &moved->cells[0]), 101.5 + 32, -20 + 16, 16, 16);
    assert_false(moved->visible);
    assert_near(moved->opacity, 0.25, 0);
    assert_near(moved->parallax.x, 0.25, 0);
    assert_int_equal(moved->tint, 0x80ff8000);
    const fh_tiled_object *lift = fh_tiled_find_layer(*state, "carried")->objects;
    assert_box(lift->box, 104.5, -10, 24, 6);
    assert_string_equal(lift->class_name, "ferry");
}

static const fh_tiled_object *shaped(const fh_tiled_map *map, int id, fh_tiled_shape shape) {
    const fh_tiled_object *object = fh_tiled_find_object(map, id);
    assert_int_equal(object->shape, shape);
    return object;
}

static void every_shape_has_its_box(void **state) {
    const fh_tiled_map *map = *state;
    assert_box(shaped(map, 2, FH_TILED_RECTANGLE)->box, 6, 20, 4, 30);
    assert_string_equal(fh_tiled_find_object(map, 2)->class_name, "door");
    assert_box_near(shaped(map, 3, FH_TILED_ELLIPSE)->box, -5, 2.0711, 10, 10);
    assert_box_near(shaped(map, 4, FH_TILED_CAPSULE)->box, -3.1699, 1.8301, 27.3205, 20);
    assert_box(shaped(map, 5, FH_TILED_POINT)->box, 7.25, 9, 0, 0);
    assert_false(fh_tiled_find_object(map, 5)->visible);
    assert_box(shaped(map, 6, FH_TILED_POLYGON)->box, 8, 5.5, 10, 10.5);
    const fh_tiled_object *line = shaped(map, 7, FH_TILED_POLYLINE);
    assert_int_equal(line->point_count, 2);
    assert_true(line->points[1].x == 10 && line->points[1].y == 2);
    assert_string_equal(shaped(map, 8, FH_TILED_TEXT)->text, "Keep <out>");
}

static void tile_objects_are_aligned_scaled_and_turned(void **state) {
    const fh_tiled_object *plain = shaped(*state, 9, FH_TILED_TILE);
    assert_box(plain->box, 32, 32, 16, 16);
    assert_string_equal(plain->class_name, "spike");
    const fh_tiled_object *turned = shaped(*state, 10, FH_TILED_TILE);
    assert_box(turned->box, 32, 48, 32, 32);
    assert_box(fh_tiled_place_box(turned->placement, turned->tile->shapes[0].box), 32, 70, 12, 8);
    assert_box(shaped(*state, 11, FH_TILED_TILE)->box, 80 + 4, 80 - 4, 40, 40);
}

static void instances_override_templates_which_override_tiles(void **state) {
    const fh_tiled_object *trap = fh_tiled_find_object(*state, 12);
    assert_string_equal(trap->name, "trap");
    assert_string_equal(trap->class_name, "spike");
    assert_box(trap->box, 0, 8, 32, 8);
    assert_ptr_equal(trap->tile, fh_tiled_find_object(*state, 9)->tile);
    assert_int_equal(trap->properties.count, 4);
    assert_near(fh_tiled_number(trap->properties, "speed", 0), 1.5, 0);
    assert_string_equal(fh_tiled_text(trap->properties, "sound", ""), "ouch");
    assert_string_equal(fh_tiled_text(trap->properties, "script", ""), MAPS "parts/trap.lua");

    const fh_tiled_object *big = fh_tiled_find_object(*state, 13);
    assert_string_equal(big->name, "big");
    assert_string_equal(big->class_name, "saw");
    assert_box(big->box, 0, 0, 64, 64);
    assert_true(big->tile->id == 5 && big->flips == FH_TILED_FLIP_Y);
    assert_near(fh_tiled_number(big->properties, "speed", 0), 9, 0);
    assert_near(fh_tiled_number(big->properties, "damage", 0), 2, 0);
    assert_null(fh_tiled_find_property(big->properties, "sound")); /* of the tile it replaced */
}

static void properties_keep_their_types(void **state) {
    fh_tiled_properties all = ((const fh_tiled_map *)*state)->properties;
    assert_near(fh_tiled_number(all, "gravity", 0), 0.1, 0);
    assert_near(fh_tiled_number(all, "lives", 0), -3, 0);
    assert_true(fh_tiled_bool(all, "dark", false));
    assert_string_equal(fh_tiled_text(all, "intro", ""), "Run & \"jump\"\n{caf\xc3\xa9}");
    assert_near(fh_tiled_find_property(all, "fog")->number, 0x80ff0000, 0);
    assert_int_equal(fh_tiled_find_property(all, "exit")->type, FH_TILED_OBJECT);
    assert_near(fh_tiled_number(all, "none", 7), 7, 0);
    assert_near(fh_tiled_number(all, "intro", 7), 7, 0);
    assert_string_equal(fh_tiled_text(all, "lives", "other"), "other");

    const fh_tiled_property *boss = fh_tiled_find_property(all, "boss");
    assert_string_equal(boss->custom_type, "Enemy");
    assert_true(fh_tiled_bool(boss->members, "angry", false));
    assert_near(fh_tiled_number(fh_tiled_find_property(boss->members, "reach")->members, "w", 0),
                2.5, 0);
    fh_tiled_properties waves = fh_tiled_find_property(all, "waves")->members;
    assert_int_equal(waves.count, 2);
    assert_near(waves.items[0].number, 7, 0);
    assert_string_equal(waves.items[1].members.items[0].text, "bat");
}

static void check_pattern(const fh_tiled_layer *layer, int column, int row) {
    assert_int_equal(fh_tiled_cell_at(layer, column, row)->tile->id, 0);
    assert_null(fh_tiled_cell_at(layer, column + 1, row));
    assert_int_equal(fh_tiled_cell_at(layer, column + 2, row)->flips, FH_TILED_FLIP_X);
    assert_int_equal(fh_tiled_cell_at(layer, column + 1, row + 1)->tile->id, 299);
    assert_int_equal(fh_tiled_cell_at(layer, column + 2, row + 1)->flips, FH_TILED_FLIP_DIAGONAL);
}

static void every_encoding_gives_the_same_cells(void **state) {
    const fh_tiled_map *map = *state;
    assert_int_equal(map->layer_count, 7);
    for (size_t i = 0; i < 6; i++) {
        assert_int_equal(map->layers[i].cell_count, 4);
        check_pattern(&map->layers[i], 0, 0);
    }
}

static void chunks_may_lie_far_apart(void **state) {
    const fh_tiled_map *map = *state;
    const fh_tiled_layer *layer = fh_tiled_find_layer(map, "chunks");
    assert_int_equal(layer->cell_count, 8);
    check_pattern(layer, -3, -2);
    check_pattern(layer, 16000000, -2);
    assert_box(map->bounds, -24, -16, 16000006.0 * 8, 32);
}

static void old_json_is_read(void **state) {
    const fh_tiled_map *map = *state;
    assert_near(fh_tiled_number(map->properties, "gravity", 0), 9.5, 0);
    assert_true(fh_tiled_bool(map->properties, "dark", false));
    assert_int_equal(fh_tiled_find_property(map->properties, "fog")->type, FH_TILED_COLOR);
    const fh_tiled_tile *ice = map->layers[0].cells[0].tile;
    assert_string_equal(ice->class_name, "ice");
    assert_near(fh_tiled_number(ice->properties, "friction", 0), 0.25, 0);
    assert_true(fh_tiled_bool(ice->properties, "solid", false));
    assert_box(ice->source, 8, 8, 8, 8);
    assert_box(ice->shapes[0].box, 0, 4, 8, 4);
    assert_near(map->layers[1].offset.y, 6, 0);
    assert_int_equal(map->objects[0].line, 8);
    assert_null(fh_tiled_find_object(map, 0));
}

static void tilesets_decide_the_size_that_tiles_are_drawn_at(void **state) {
    (void)state;
    const fh_tiled_map *map = load(scratch_write(
        "a folder/fit \xc3\xa9.json",
        "\xef\xbb\xbf<map orientation='orthogonal' width='3' height='1' tilewidth='8'\r\n"
        " tileheight='8'><tileset firstgid='3' tilewidth='32' tileheight='16'/>\r\n"
        "<tileset firstgid='1' columns='-1'><image width='-1'/></tileset>\r\n"
        "<tileset firstgid='1' tilewidth='32' tileheight='16' tilerendersize='grid'/>\r\n"
        "<tileset firstgid='2' tilewidth='32' tileheight='16' tilerendersize='grid'\r\n"
        " fillmode='preserve-aspect-fit'/>\r\n"
        "<layer><data encoding='csv'> 1 , 2,\r\n536870915\r\n</data></layer></map>"));
    const fh_tiled_layer *layer = map->layers;
    assert_box(drawn_box_of(layer, &layer->cells[0]), 0, 0, 8, 8);
    assert_box(drawn_box_of(layer, &layer->cells[1]), 8, 2, 8, 4);
    assert_box(drawn_box_of(layer, &layer->cells[2]), 16, -24, 16, 32);
    fh_tiled_free(map);
}

static void a_decimal_comma_in_the_locale_changes_nothing(void **state) {
    (void)state;
    setenv("LOCPATH", BUILD_DIR "/tests/tiled", 1);
    if (!setlocale(LC_NUMERIC, "comma")) skip();
    unsetenv("LOCPATH");
    assert_string_equal(localeconv()->decimal_point, ",");
    static const char *const paths[] = {MAPS "level.tmx", MAPS "level.tmj"};
    for (size_t i = 0; i < 2; i++) {
        void *map = (void *)load(paths[i]);
        every_shape_has_its_box(&map);
        properties_keep_their_types(&map);
        fh_tiled_free(map);
    }
    setlocale(LC_NUMERIC, "C");
}

static void empty_fields_leave_the_templates_alone(void **state) {
    (void)state;
    scratch_write("door.tx", "<template><object name='exit' type='door' width='8' height='16' "
                             "rotation='90' visible='0'/></template>");
    const char *paths[] = {
        scratch_write("empty.tmx",
                      "<map orientation='orthogonal' width='1' height='1' tilewidth='8' "
                      "tileheight='8'><objectgroup>"
                      "<object id='1' template='door.tx' name='' type='' width='0' height='0'/>"
                      "<object id='2' template='door.tx' class='' type='gate' rotation='0' "
                      "visible='1'/></objectgroup></map>"),
        scratch_write("empty.tmj",
                      "{\"orientation\": \"orthogonal\", \"width\": 1, \"height\": 1, "
                      "\"tilewidth\": 8, \"tileheight\": 8, \"layers\": [{\"type\": "
                      "\"objectgroup\", \"objects\": [{\"id\": 1, \"template\": \"door.tx\", "
                      "\"name\": \"\", \"type\": \"\", \"width\": 0, \"height\": 0}, "
                      "{\"id\": 2, \"template\": \"door.tx\", \"class\": \"\", "
                      "\"type\": \"gate\", \"rotation\": 0, \"visible\": true}]}]}")};
    for (size_t i = 0; i < 2; i++) {
        const fh_tiled_map *map = load(paths[i]);
        const fh_tiled_object *same = fh_tiled_find_object(map, 1),
                              *changed = fh_tiled_find_object(map, 2);
        assert_string_equal(same->name, "exit");
        assert_string_equal(same->class_name, "door");
        assert_true(same->width == 8 && same->height == 16 && same->rotation == 90);
        assert_false(same->visible);
        assert_string_equal(changed->class_name, "gate");
        assert_true(changed->rotation == 0 && changed->visible);
        fh_tiled_free(map);
    }
}

#define ON(file, test)                                                                             \
    { #test " (" file ")", test, open_map, close_map, MAPS file }
#define ON_BOTH(name, test) ON(name ".tmx", test), ON(name ".tmj", test)

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_BOTH("level", map_has_its_size_and_layers_in_order),
        ON_BOTH("level", flips_carry_collision_shapes_with_them),
        ON_BOTH("level", tiles_know_their_image_and_animation),
        ON_BOTH("level", groups_pass_on_offsets_and_looks),
        ON_BOTH("level", every_shape_has_its_box),
        ON_BOTH("level", tile_objects_are_aligned_scaled_and_turned),
        ON_BOTH("level", instances_override_templates_which_override_tiles),
        ON_BOTH("level", properties_keep_their_types),
        ON_BOTH("encodings", every_encoding_gives_the_same_cells),
        ON_BOTH("encodings", chunks_may_lie_far_apart),
        ON("old.json", old_json_is_read),
        cmocka_unit_test(tilesets_decide_the_size_that_tiles_are_drawn_at),
        cmocka_unit_test(empty_fields_leave_the_templates_alone),
        cmocka_unit_test(a_decimal_comma_in_the_locale_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
