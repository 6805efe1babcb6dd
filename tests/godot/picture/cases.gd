## Builds the scene of each case, draws it, and prints "NAME: ok" or what is wrong. Godot's own
## physics is the oracle: a point is painted opaque if and only if a body is there.
extends SceneTree

const POINTS := 800
const GRASS := Color.GREEN
const EARTH := Color.SADDLE_BROWN
const FLIPS := [0, 1 << 12, 1 << 13, 1 << 14, 5 << 12, 6 << 12, 7 << 12]

enum { CAMERA, RECT, ELLIPSE, TRIANGLE }
enum { BLOCK, SLOPE, CORNER, BUSH, PLANK }

var picture: GDScript = load(OS.get_cmdline_user_args()[0].path_join("picture.gd"))
var boxes: GDScript = load(OS.get_cmdline_user_args()[0].path_join("shapes.gd"))
var level: Node2D
var complaints: Array[String] = []
var shown: Rect2
var background: Color
var shapes: Array[PackedFloat64Array] = []


func _initialize() -> void:
	seed(1)
	await process_frame
	root.size = Vector2i(320, 180)
	for method: Dictionary in get_script().get_script_method_list():
		if method.name.begins_with("case_"):
			level = add(root, Node2D.new())
			complaints.clear()
			await call(method.name)
			var verdict := "; ".join(complaints) if complaints else "ok"
			print(method.name.trim_prefix("case_"), ": ", verdict)
			level.free()
	quit()


func case_tile_layers() -> void:
	var layer := add_layer()
	for y in range(-6, 6):
		for x in range(-36, 6):
			if randf() < 0.7:
				layer.set_cell(Vector2i(x, y), 0, Vector2i(randi() % PLANK, 0), FLIPS.pick_random())
	await agrees_with_physics()
	layer.transform = Transform2D(0, Vector2(2, 2), 0, Vector2(100, -50))
	await agrees_with_physics()
	layer.rotation = 0.4
	await agrees_with_physics()
	for cell: Vector2i in layer.get_used_cells().slice(0, 150):
		layer.erase_cell(cell)
	await agrees_with_physics()
	layer.hide()
	await agrees_with_physics()
	layer.show()
	layer.collision_enabled = false
	await draw()
	expect(shapes and not shapes.any(is_opaque), "a layer that does not collide is faded")


func case_tile_map() -> void:
	var map := add(level, TileMap.new(), {"tile_set": tile_set(), "position": Vector2(7, 9)})
	map.add_layer(1)
	map.add_layer(2)
	map.set_layer_enabled(2, false)
	for i in 150:
		var cell := Vector2i(randi_range(-8, 8), randi_range(-8, 8))
		map.set_cell(i % 3, cell, 0, Vector2i(randi() % PLANK, 0), FLIPS.pick_random())
	await agrees_with_physics()


func case_tile_colors() -> void:
	var layer := add_layer()
	for x in 30:
		layer.set_cell(Vector2i(x, 0), 0, Vector2i(BLOCK, 0))
	layer.set_cell(Vector2i(0, -2), 0, Vector2i(PLANK, 0))
	layer.set_cell(Vector2i(1, -2), 9, Vector2i(BLOCK, 0))  # of a source that has been deleted
	await draw()
	expect(shapes.size() == 4, "a run of tiles is joined")
	expect(is_near(color_at(Vector2(100, 2)), GRASS), "the top is grass")
	expect(is_near(color_at(Vector2(100, 12)), EARTH), "the rest is earth")
	expect(color_at(Vector2(8, -30)).a == 1, "a one-way tile has a top")
	expect(color_at(Vector2(8, -20)).a < 1, "a one-way tile is faded below")


func case_collision_shapes() -> void:
	var star := PackedVector2Array()
	for i in 10:
		star.append(Vector2.from_angle(TAU * i / 10) * (30 if i % 2 else 12))
	var wedge := [Vector2(0, -20), Vector2(30, 20), Vector2(-9, 9)]
	var kinds := [
		make(RectangleShape2D.new(), {"size": Vector2(50, 20)}),
		make(CircleShape2D.new(), {"radius": 20}),
		make(CapsuleShape2D.new(), {"radius": 12, "height": 60}),
		make(ConvexPolygonShape2D.new(), {"points": wedge}),
	]
	for i in 20:
		var place := Transform2D(randf() * TAU if i >= 5 else 0.0, Vector2(i % 5, i / 5) * 60)
		var body := add(level, StaticBody2D.new(), {"transform": place, "visible": i % 3 != 0})
		if i % 5 == 4:
			add(body, CollisionPolygon2D.new(), {"polygon": star})
		else:
			add(body, CollisionShape2D.new(), {"shape": kinds[i % 5], "disabled": i == 6})
	add_body(StaticBody2D.new(), Vector2(0, 200), WorldBoundaryShape2D.new()).rotation = 0.1
	add_body(Area2D.new(), Vector2(30, -40), kinds[0])
	await agrees_with_physics()
	expect(color_at(Vector2(30, -40)).a > 0, "an area is drawn")

	var ends := [Vector2.ZERO, Vector2(20, 20)]
	add_body(StaticBody2D.new(), Vector2(-90, 0), make(SegmentShape2D.new(), {"b": ends[1]}))
	var segments := make(ConcavePolygonShape2D.new(), {"segments": ends})
	add_body(StaticBody2D.new(), Vector2(-90, 40), segments)
	add_body(StaticBody2D.new(), Vector2(-80, 80), SeparationRayShape2D.new())
	await draw()
	for y in [10, 50, 90]:
		expect(color_at(Vector2(-80, y)).a == 1, "the line at y = %d is drawn" % y)


func case_art() -> void:
	var area := add_body(Area2D.new(), Vector2(50, 50), make(CircleShape2D.new(), {"radius": 2}))
	var sprite := add(area, Sprite2D.new(), {"texture": sheet(), "hframes": 5})
	add(level, ColorRect.new(), {"color": Color.RED, "size": Vector2(9, 9)})
	var corners := [Vector2(20, 0), Vector2(40, 0), Vector2(20, 20)]
	add(level, Polygon2D.new(), {"color": Color.BLUE, "polygon": corners})
	await draw()
	expect(is_near(color_at(Vector2(45, 44)), GRASS), "a sprite has its colors")
	expect(is_near(color_at(Vector2(5, 5)), Color.RED), "a ColorRect is drawn")
	expect(is_near(color_at(Vector2(25, 5)), Color.BLUE), "a Polygon2D is drawn")
	expect(color_at(Vector2(25, 5)).a < 1, "scenery is faded")
	sprite.flip_v = true
	await draw()
	expect(is_near(color_at(Vector2(45, 56)), GRASS), "a sprite is drawn again when it flips")
	area.scale = Vector2(50, 50)
	await draw()
	expect(not shapes.any(is_opaque), "the art of a zone hides nothing")
	area.hide()
	await draw()
	expect(color_at(Vector2(50, 50)).a == 0, "what has been picked up is gone")


func case_screen() -> void:
	for x in [0, 2000]:
		add_body(StaticBody2D.new(), Vector2(x, 0), RectangleShape2D.new())
	var camera := add(level, Camera2D.new(), {"position": Vector2(500, 0), "zoom": Vector2(2, 2)})
	var cover := {"color": Color.NAVY_BLUE, "size": Vector2(320, 180)}
	for holder in [add(level, CanvasLayer.new()), add(level, ParallaxBackground.new()), camera]:
		add(holder, ColorRect.new(), cover)
	await draw()
	expect(shapes.size() == 2, "the interface and the backdrop are left out")
	expect(is_near(background, Color.NAVY_BLUE), "the backdrop gives its color")
	expect(shown.encloses(Rect2(-10, -10, 2020, 20)), "the whole level is shown")
	await draw(false)
	expect(shown.is_equal_approx(Rect2(420, -45, 160, 90)), "the camera's view is shown")


func case_huge_level() -> void:
	var layer := add_layer()
	for i in 45_000:
		layer.set_cell(Vector2i(i / 10, i % 10), 0, Vector2i(SLOPE, 0))
	await draw()
	expect(shown.size == Vector2(320, 180) and shapes.size() < 1000, "only the screen is drawn")
	expect(color_at(Vector2(14, 14)).a == 1, "its tiles are there")


func case_boxes() -> void:
	var hero := add_body(CharacterBody2D.new(), Vector2(100, 50), CapsuleShape2D.new())
	add(hero, CollisionShape2D.new(), {"shape": WorldBoundaryShape2D.new(), "disabled": true})
	var reach := make(CircleShape2D.new(), {"radius": 99})
	add(add(hero, Area2D.new()), CollisionShape2D.new(), {"shape": reach})
	expect_box(hero, Rect2(90, 35, 20, 30), "a body, without its sensor or what is switched off")
	expect_box(level, Rect2(90, 35, 20, 30), "a node that holds a body")
	hero.rotation = PI / 2
	expect_box(hero, Rect2(85, 40, 30, 20), "a capsule on its side")
	var ball := add_body(RigidBody2D.new(), Vector2.ZERO, CircleShape2D.new())
	ball.rotation = 0.7
	ball.get_child(0).disabled = true
	expect_box(ball, Rect2(-10, -10, 20, 20), "a rolling ball with no shape left on")
	var sprite := add(level, Sprite2D.new(), {"texture": sheet(), "hframes": 5})
	sprite.scale.x = -2
	expect_box(sprite, Rect2(-16, -8, 32, 16), "a mirrored sprite")
	expect_box(add(level, ColorRect.new(), {"size": Vector2(4, 6)}), Rect2(0, 0, 4, 6), "a control")
	var marker := add(level, Marker2D.new(), {"position": Vector2(3, 4)})
	expect_box(marker, Rect2(3, 4, 0, 0), "a point")


func make(object: Object, properties: Dictionary) -> Object:
	for name: String in properties:
		object.set(name, properties[name])
	return object


func add(parent: Node, node: Node, properties := {}) -> Node:
	parent.add_child(make(node, properties))
	return node


func add_body(body: CollisionObject2D, at: Vector2, shape: Shape2D) -> CollisionObject2D:
	add(add(level, body, {"position": at}), CollisionShape2D.new(), {"shape": shape})
	return body


func add_layer() -> TileMapLayer:
	return add(level, TileMapLayer.new(), {"tile_set": tile_set()})


## Five tiles of 16 by 16, all of grass on earth.
func sheet() -> Texture2D:
	var image := Image.create(80, 16, false, Image.FORMAT_RGBA8)
	image.fill(EARTH)
	image.fill_rect(Rect2i(0, 0, 80, 4), GRASS)
	return ImageTexture.create_from_image(image)


func tile_set() -> TileSet:
	var square := [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	var polygons := {
		BLOCK: square,
		SLOPE: [Vector2(8, -2), Vector2(8, 8), Vector2(-8, 8)],
		CORNER: [Vector2(-8, -8), Vector2(2, -8), Vector2(2, -2), Vector2(-8, -2)],
		PLANK: square,
	}
	var tiles := TileSet.new()
	tiles.add_physics_layer()
	var atlas: TileSetAtlasSource = make(TileSetAtlasSource.new(), {"texture": sheet()})
	tiles.add_source(atlas, 0)
	for kind in PLANK + 1:
		atlas.create_tile(Vector2i(kind, 0))
		if kind in polygons:
			var data := atlas.get_tile_data(Vector2i(kind, 0), 0)
			data.add_collision_polygon(0)
			data.set_collision_polygon_points(0, 0, polygons[kind])
			data.set_collision_polygon_one_way(0, 0, kind == PLANK)
	return tiles


func draw(whole_level := true) -> void:
	await physics_frame
	await physics_frame
	var numbers: PackedFloat64Array = picture.draw(self, whole_level, Rect2())
	expect(numbers[0] == CAMERA, "the camera comes first")
	background = Color.hex(int(numbers[1]))
	shown = Rect2(numbers[2], numbers[3], numbers[4], numbers[5])
	shapes.clear()
	for i in range(8, numbers.size(), 8):
		shapes.append(numbers.slice(i, i + 8))


func covers(shape: PackedFloat64Array, point: Vector2) -> bool:
	var first := Vector2(shape[2], shape[3])
	var second := Vector2(shape[4], shape[5])
	if shape[0] == TRIANGLE:
		return Geometry2D.is_point_in_polygon(point, [first, second, Vector2(shape[6], shape[7])])
	if shape[0] == ELLIPSE:
		return ((point - first) / second).distance_to(Vector2(0.5, 0.5)) <= 0.5
	return Rect2(first, second).has_point(point)


func is_opaque(shape: PackedFloat64Array) -> bool:
	return int(shape[1]) & 255 == 255


## Of the last shape there.
func color_at(point: Vector2) -> Color:
	var there := shapes.filter(covers.bind(point))
	return Color.hex(int(there[-1][1])) if there else Color.TRANSPARENT


func is_near(a: Color, b: Color) -> bool:
	return Vector3(a.r - b.r, a.g - b.g, a.b - b.b).length() < 0.1


func has_body(point: Vector2) -> bool:
	var query: Object = make(PhysicsPointQueryParameters2D.new(), {"position": point})
	return not root.world_2d.direct_space_state.intersect_point(query, 1).is_empty()


func agrees_with_physics() -> void:
	await draw()
	var opaque := shapes.filter(is_opaque)
	var solid_points := 0
	for i in POINTS:
		var point := shown.position + shown.size * Vector2(randf(), randf())
		var solid := has_body(point)
		solid_points += int(solid)
		if solid == opaque.any(covers.bind(point)):
			continue
		# A curve is drawn as a polygon, so a point at an edge may be either.
		var steps := [Vector2.UP, Vector2.DOWN, Vector2.LEFT, Vector2.RIGHT]
		if steps.all(func(step: Vector2) -> bool: return has_body(point + step) == solid):
			return expect(false, "%s is drawn as %s" % [point, "solid" if solid else "empty"])
	expect(solid_points > POINTS / 30, "enough of the points are solid")


func expect_box(node: Node, box: Rect2, what: String) -> void:
	expect(boxes.box_of(node).is_equal_approx(box), "%s is %s" % [what, box])


func expect(holds: bool, what: String) -> void:
	if not holds:
		complaints.append("expected that " + what)
