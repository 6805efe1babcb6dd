## The scene as the flat shapes of foothold/canvas.h, for the report: tiles, art and collision
## shapes, without the interface. A backdrop only lends its color to the background.
##
## It changes nothing in the game. What a node looked like is kept from one call to the next, under
## all that decides it, so a restore that takes some of that back costs only time.
extends RefCounted

const Art := preload("picture_art.gd")
const Nodes := preload("picture_nodes.gd")
const Pen := preload("picture_pen.gd")
const Shapes := preload("shapes.gd")
const Style := preload("picture_style.gd")
const Tiles := preload("picture_tiles.gd")

## A level with more tiles than this is drawn only around the camera, and the report stitches it.
const MOST_CELLS := 40_000
## Around the level, in heights of the screen. There is more above it, for jumps.
const MARGIN := 0.0625
const HEADROOM := 0.25
## An area that covers this much of the screen is a zone, which must not hide what is in it.
const ZONE_SIZE := 0.25
const ZONE_ALPHA := 0.3
## Art that covers less of the screen than this is small.
const SMALL_SIZE := 0.01
## A platform's own art has at least this much of itself within its shapes. The rest grows on it.
const LEAST_WITHIN := 0.3


## A node to draw, with what it inherits.
class Item:
	var node: CanvasItem
	var z := 0
	var modulate := Color.WHITE  # transparent if it is hidden
	var body: Item  # the body or area that it is part of
	var art: Dictionary
	var box: Rect2  # in the world: of its shapes, or of its art if that is a box
	var has_art := false  # among its parts


class Scene:
	var tile_maps: Array[Item] = []
	var art: Array[Item] = []
	var bodies: Array[Item] = []
	var backdrops: Array[Node] = []


## By a node's id: what decides its look, and what was made of that.
static var _kept := {}


## Eight numbers a shape: its kind, its color and six coordinates. The first is the camera.
static func draw(tree: SceneTree, whole_level: bool, player: Rect2) -> PackedFloat64Array:
	var scene := Scene.new()
	_gather(tree.root, Item.new(), scene)
	var screen := _screen(scene, tree.root)
	var background := _background(scene, screen)

	var layers := _tile_layers(scene, background)
	var cells := 0
	for layer: Tiles in layers:
		cells += layer.cell_count
	var shown := screen
	if whole_level and cells <= MOST_CELLS:
		shown = _extent(scene, layers.keys(), screen, player)

	var by_z := {}
	for item in scene.art:
		if item.body and _is_zone(item.body, screen):
			item.body = null
		if not item.body:
			_add(by_z, item.z, _draw_art(item, shown, screen))
	for layer: Tiles in layers:
		_add(by_z, layers[layer], layer.draw(shown))
	var pen := Pen.new()
	pen.boxed(Pen.Kind.CAMERA, shown, background)
	var order := by_z.keys()
	order.sort()
	for z: int in order:
		pen.numbers.append_array(by_z[z])
	# What the player can touch is never hidden by scenery.
	for item in scene.bodies:
		var color := _color_of(item, screen, background)
		pen.numbers.append_array(Nodes.draw_shapes(item.node, color, shown))
	for item in scene.art:
		if item.body:
			pen.numbers.append_array(_draw_art(item, shown, screen))
	return pen.numbers


static func _gather(parent: Node, above: Item, scene: Scene) -> void:
	for node in parent.get_children():
		if node is ParallaxBackground or node.is_class("Parallax2D"):
			scene.backdrops.append(node)
		elif node is CanvasLayer or node is Viewport:
			# Some games keep the level itself in one.
			if node.find_children("*", "PhysicsBody2D", true, false):
				_gather(node, Item.new(), scene)
			elif node is CanvasLayer and node.layer < 0 and node.visible:
				scene.backdrops.append(node)
		elif node is CanvasItem:
			_gather_item(node, above, scene)
		elif node.get_child_count():
			_gather(node, Item.new(), scene)


static func _gather_item(node: CanvasItem, above: Item, scene: Scene) -> void:
	# What a camera carries is fixed to the screen, and what is hidden and disabled is put away.
	if node is Camera2D or (not node.visible and node.process_mode == Node.PROCESS_MODE_DISABLED):
		return
	var item := Item.new()
	item.node = node
	item.z = node.z_index + (above.z if node.z_as_relative else 0)
	item.modulate = above.modulate * node.modulate if node.visible else Color.TRANSPARENT
	item.body = above.body
	if node is CollisionObject2D:
		item.box = Shapes.box_of(node)
		# A hidden body is still in the way, but a hidden area has been picked up. One that a
		# creature carries is a sensor.
		var carrier: Node = above.body.node if above.body else null
		var is_sensor := carrier is CharacterBody2D or carrier is RigidBody2D
		if node is PhysicsBody2D or (item.modulate.a > 0 and not is_sensor):
			scene.bodies.append(item)
		var inside := Item.new()
		inside.z = item.z
		inside.modulate = item.modulate
		inside.body = item
		item = inside
	elif node.is_class("TileMapLayer") or node.is_class("TileMap"):
		scene.tile_maps.append(item)
	elif item.modulate.a > 0:
		item.art = Nodes.art_of(node)
		if item.art:
			_gather_art(item, scene)
	if node.get_child_count():
		_gather(node, item, scene)


static func _gather_art(item: Item, scene: Scene) -> void:
	scene.art.append(item)
	if "box" in item.art:
		item.box = item.node.get_global_transform() * item.art.box
	if item.body and item.body.node is StaticBody2D:
		var within := item.box.intersection(item.body.box)
		if within.get_area() < item.box.get_area() * LEAST_WITHIN:
			item.body = null
	if item.body:
		item.body.has_art = true


## Those that have tiles, each with its z.
static func _tile_layers(scene: Scene, background: Color) -> Dictionary:
	var layers := {}
	for item in scene.tile_maps:
		var node: Node2D = item.node
		var described := Tiles.layers_of(node, item.modulate * node.self_modulate)
		for i in described.size():
			var key := [described[i], node.global_transform, node.tile_set, background]
			var make := Tiles.new.bind(node, described[i], background)
			var layer: Tiles = _keep([node.get_instance_id(), i], key, make)
			if layer.cell_count:
				layers[layer] = item.z + described[i].z
	return layers


## The part of the world that the game's window shows.
static func _screen(scene: Scene, root: Viewport) -> Rect2:
	var viewport := scene.bodies[0].node.get_viewport() if scene.bodies else root
	return viewport.canvas_transform.affine_inverse() * viewport.get_visible_rect()


## The clear color, with each backdrop mixed in by how much of the screen it covers.
static func _background(scene: Scene, screen: Rect2) -> Color:
	var color := RenderingServer.get_default_clear_color()
	for backdrop in scene.backdrops:
		color = _keep(backdrop.get_instance_id(), [color], _behind.bind(backdrop, color, screen))
	return Color(color, 1)


static func _behind(backdrop: Node, color: Color, screen: Rect2) -> Color:
	for node: CanvasItem in backdrop.find_children("*", "CanvasItem", true, false):
		var art := Nodes.art_of(node)
		if "box" in art and node.is_visible_in_tree():
			var own: Color = art.color * node.modulate * node.self_modulate
			if "texture" in art:
				own *= Art.mean(art.texture, art.region)
			# By height alone, since a backdrop is mostly repeated sideways.
			var height: float = (node.get_global_transform() * art.box).size.y
			color = color.blend(Style.faded(own, minf(height / screen.size.y, 1)))
	return color


## The tiles and the static bodies, and the screen if the player has left those.
static func _extent(scene: Scene, layers: Array, screen: Rect2, player: Rect2) -> Rect2:
	var boxes: Array[Rect2] = []
	for layer: Tiles in layers:
		boxes.append(layer.extent)
	for item in scene.bodies:
		if item.node is StaticBody2D:
			boxes.append(item.box)
	if not boxes:
		return screen
	var level := boxes[0]
	for box in boxes:
		level = level.merge(box)
	var margin := screen.size.y * MARGIN
	level = level.grow(margin).grow_side(SIDE_TOP, screen.size.y * HEADROOM)
	if not level.intersects(player, true):
		level = level.merge(screen)
	# In steps, so that a moving platform does not move the frame.
	var step := Vector2(margin, margin)
	return Rect2(level.position.snapped(step), Vector2.ZERO).expand(level.end.snapped(step))


static func _is_zone(body: Item, screen: Rect2) -> bool:
	return body.node is Area2D and body.box.get_area() > screen.get_area() * ZONE_SIZE


static func _color_of(body: Item, screen: Rect2, background: Color) -> Color:
	if body.node is Area2D:
		return Style.faded(Style.AREA, ZONE_ALPHA if _is_zone(body, screen) else 1.0)
	if body.node is StaticBody2D:
		return Style.solid(Style.SOLID, background)
	var alpha := Style.OVER_ART if body.has_art else 1.0
	return Style.faded(Style.solid(Style.MOVING, background), alpha)


static func _draw_art(item: Item, shown: Rect2, screen: Rect2) -> PackedFloat64Array:
	if item.box and not shown.intersects(item.box):
		return []
	var place := item.node.get_global_transform()
	var tint := item.modulate * item.node.self_modulate
	var make := func() -> PackedFloat64Array:
		var pen := Pen.new(place)
		var is_small := item.box.get_area() < screen.get_area() * SMALL_SIZE
		Nodes.draw_art(pen, item.art, tint, item.body != null, is_small)
		return pen.numbers
	return _keep(item.node.get_instance_id(), [place, tint, item.art, item.body != null], make)


## What `make` gave for `id`, unless `key` has changed since.
static func _keep(id: Variant, key: Array, make: Callable) -> Variant:
	if id not in _kept or _kept[id][0] != key:
		_kept[id] = [key, make.call()]
	return _kept[id][1]


static func _add(by_z: Dictionary, z: int, numbers: PackedFloat64Array) -> void:
	if z not in by_z:
		by_z[z] = PackedFloat64Array()
	by_z[z].append_array(numbers)
