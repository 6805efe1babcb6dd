## One layer of tiles, of a TileMapLayer or of the older TileMap. A tile that collides is drawn as
## its collision polygons, in its texture's colors. Any other is a faded mosaic of its texture.
##
## A layer is drawn in chunks, each once, and like rectangles that touch become one.
extends RefCounted

const Art := preload("picture_art.gd")
const Pen := preload("picture_pen.gd")
const Shapes := preload("shapes.gd")
const Style := preload("picture_style.gd")

## A chunk is 32 by 32 cells.
const CHUNK_BITS := 5
const MOSAIC_CELLS := 4
const MOSAIC_TOLERANCE := 0.3
## Tiles whose colors are this close are given the same one, so that they can be joined.
const PALETTE_TOLERANCE := 0.06
## The share of a solid tile's height that may have a color of its own, as grass does.
const CRUST := 0.25
## A tile's art is drawn too if it is this many times the size of what collides.
const OVERHANG := 1.7

const FLIP_H := TileSetAtlasSource.TRANSFORM_FLIP_H
const FLIP_V := TileSetAtlasSource.TRANSFORM_FLIP_V
const TRANSPOSE := TileSetAtlasSource.TRANSFORM_TRANSPOSE


## How one kind of tile is drawn, about the middle of its cell.
class Look:
	var rects: Array[Art.Patch] = []
	var polygons: Array[PackedVector2Array] = []
	var polygon_color: Color


## In the world.
var extent: Rect2
var cell_count := 0

var _node: Node2D
var _tile_set: TileSet
var _collides: bool
var _tint: Color
var _background: Color
## A cell is three words of two halves each: x and y; source and atlas x; atlas y and alternative.
var _words: PackedInt32Array
var _chunks := {}  # of Vector3i: y, x and where the cell's words are
var _drawn := {}  # by chunk
var _looks := {}
var _palette: Array[Color] = []


## What the constructor needs to know of each layer of `node`, if it has any. Whoever keeps a layer
## must make another when this changes.
static func layers_of(node: Node2D, tint: Color) -> Array[Dictionary]:
	var layers: Array[Dictionary] = []
	if not node.get("tile_set"):
		return layers
	if node.is_class("TileMap"):
		for i: int in node.get_layers_count():
			if node.is_layer_enabled(i):
				layers.append({
					"words": node.get("layer_%d/tile_data" % i),
					"tint": tint * node.get_layer_modulate(i),
					"collides": true,
					"z": node.get_layer_z_index(i),
				})
	elif node.enabled:
		const HEADER_BYTES := 2
		var bytes: PackedByteArray = node.tile_map_data
		var words := bytes.slice(HEADER_BYTES).to_int32_array() if bytes else PackedInt32Array()
		layers.append({"words": words, "tint": tint, "collides": node.collision_enabled, "z": 0})
	return layers


func _init(node: Node2D, layer: Dictionary, background: Color) -> void:
	_node = node
	_tile_set = node.tile_set
	_words = layer.words
	_tint = layer.tint
	_collides = layer.collides
	_background = background
	var used := Rect2i()
	for i in range(0, _words.size(), 3):
		var cell := Vector2i((_words[i] & 0xffff ^ 0x8000) - 0x8000, _words[i] >> 16)
		var chunk := Vector2i(cell.x >> CHUNK_BITS, cell.y >> CHUNK_BITS)
		if chunk not in _chunks:
			_chunks[chunk] = []
		_chunks[chunk].append(Vector3i(cell.y, cell.x, i))
		used = used.expand(cell) if cell_count else Rect2i(cell, Vector2i.ZERO)
		cell_count += 1
	extent = _box_of_cells(used)


func draw(shown: Rect2) -> PackedFloat64Array:
	var numbers := PackedFloat64Array()
	for chunk: Vector2i in _chunks:
		var side := 1 << CHUNK_BITS
		if not shown.intersects(_box_of_cells(Rect2i(chunk * side, Vector2i(side, side)))):
			continue
		if chunk not in _drawn:
			_drawn[chunk] = _draw_cells(_chunks[chunk])
		numbers.append_array(_drawn[chunk])
	return numbers


## The cells at its end are included.
func _box_of_cells(cells: Rect2i) -> Rect2:
	var box := Rect2(_node.map_to_local(cells.position), Vector2.ZERO)
	for corner in Pen.corners(cells):
		box = box.expand(_node.map_to_local(corner))
	var size := Vector2(_tile_set.tile_size)
	return _node.global_transform * Rect2(box.position - size / 2, box.size + size)


func _draw_cells(cells: Array) -> PackedFloat64Array:
	cells.sort()
	var slopes := Pen.new(_node.global_transform)
	var rows: Array[Art.Patch] = []
	var last := {}  # the latest of them with each top, height and color
	for cell: Vector3i in cells:
		var tile := Vector2i(_words[cell.z + 1], _words[cell.z + 2])
		if tile not in _looks:
			_looks[tile] = _look_of(tile)
		var look: Look = _looks[tile]
		var middle: Vector2 = _node.map_to_local(Vector2i(cell.y, cell.x))
		for points in look.polygons:
			slopes.polygon(Transform2D(0, middle) * points, look.polygon_color)
		for patch in look.rects:
			var box := Rect2(middle + patch.box.position, patch.box.size)
			var key := [box.position.y, box.size.y, patch.color]
			var row: Art.Patch = last.get(key)
			if row and row.box.end.x == box.position.x:
				row.box.size.x += box.size.x
			else:
				last[key] = Art.Patch.new(box, patch.color)
				rows.append(last[key])

	var scenery := Pen.new(_node.global_transform)
	var solids := Pen.new(_node.global_transform)
	for block in _stacked(rows):
		(solids if block.color.a == 1 else scenery).rect(block.box, block.color)
	return scenery.numbers + solids.numbers + slopes.numbers


## Joins each of `rows` to a like one just above it.
static func _stacked(rows: Array[Art.Patch]) -> Array[Art.Patch]:
	var blocks: Array[Art.Patch] = []
	var last := {}
	for row in rows:
		var key := [row.box.position.x, row.box.size.x, row.color]
		var block: Art.Patch = last.get(key)
		if block and block.box.end.y == row.box.position.y:
			block.box.size.y += row.box.size.y
		else:
			last[key] = row
			blocks.append(row)
	return blocks


func _look_of(tile: Vector2i) -> Look:
	var look := Look.new()
	var source_id := tile.x & 0xffff
	var coords := Vector2i(tile.x >> 16, tile.y & 0xffff)
	var flips := tile.y >> 16 & (FLIP_H | FLIP_V | TRANSPOSE)
	var alternative := tile.y >> 16 ^ flips
	# A tile that is a scene is drawn as the nodes that it has become.
	var atlas: TileSetAtlasSource = null
	if _tile_set.has_source(source_id):
		atlas = _tile_set.get_source(source_id) as TileSetAtlasSource
	if not (atlas and atlas.texture and atlas.has_tile(coords)):
		return look
	if not atlas.has_alternative_tile(coords, alternative):
		return look
	var data := atlas.get_tile_data(coords, alternative)
	var region := Rect2(atlas.get_tile_texture_region(coords))
	var tint := _tint * data.modulate

	# An alternative's own flips turn its texture alone. Those of a cell turn its polygons too.
	var own_flips := FLIP_H * int(data.flip_h) | FLIP_V * int(data.flip_v)
	own_flips |= TRANSPOSE * int(data.transpose)
	var to_cell := _turn(flips ^ own_flips).translated(-data.texture_origin)
	to_cell *= Transform2D(0, region.size, 0, -region.size / 2)
	var art: Array[Art.Patch] = []
	for patch in Art.mosaic(atlas.texture, region, MOSAIC_CELLS, MOSAIC_TOLERANCE):
		if tint.a > 0:
			art.append(Art.Patch.new(to_cell * patch.box, patch.color * tint))

	for layer in _tile_set.get_physics_layers_count() if _collides else 0:
		for i in data.get_collision_polygons_count(layer):
			var points := _turn(flips) * data.get_collision_polygon_points(layer, i)
			if points.size() >= 3:
				_add_solid(look, points, data.is_collision_polygon_one_way(layer, i), art)
	if not look.polygons and _area_of(art) > _area_of(look.rects) * OVERHANG:
		for patch in art:
			var color := Style.faded(_from_palette(patch.color), Style.SCENERY)
			look.rects.append(Art.Patch.new(patch.box, color))
	return look


func _add_solid(
	look: Look, points: PackedVector2Array, one_way: bool, art: Array[Art.Patch]
) -> void:
	var box := Shapes.points_box(points)
	if not Array(Pen.corners(box)).all(points.has) or points.size() > 4:
		look.polygons.append(points)
		look.polygon_color = Style.faded(_color_in(box, art), Style.SCENERY if one_way else 1.0)
		return
	var crust := box
	crust.size.y = minf(box.size.y, _tile_set.tile_size.y * CRUST)
	var core := box.grow_side(SIDE_TOP, -crust.size.y)
	var top := _color_in(crust, art)
	if not one_way and Art.distance(top, _color_in(core, art)) < MOSAIC_TOLERANCE / 2:
		look.rects.append(Art.Patch.new(box, _color_in(box, art)))
		return
	look.rects.append(Art.Patch.new(crust, top))
	if core.has_area():
		var color := Style.faded(_color_in(core, art), Style.ONE_WAY if one_way else 1.0)
		look.rects.append(Art.Patch.new(core, color))


## The mean color of the art in `box`, as that of something solid.
func _color_in(box: Rect2, art: Array[Art.Patch]) -> Color:
	var sum := Color(0, 0, 0, 0)
	for patch in art:
		# The rest counts a little, for a box that has no art.
		sum += Color(patch.color, 1) * (box.intersection(patch.box).get_area() + 0.001)
	return _from_palette(Style.solid(sum / sum.a if art else Style.SOLID, _background))


func _from_palette(color: Color) -> Color:
	for known in _palette:
		if Art.distance(known, color) < PALETTE_TOLERANCE:
			return Color(known, color.a)
	_palette.append(color)
	return color


static func _area_of(patches: Array[Art.Patch]) -> float:
	var area := 0.0
	for patch in patches:
		area += patch.box.get_area()
	return area


static func _turn(flips: int) -> Transform2D:
	var turn := Transform2D.IDENTITY
	if flips & TRANSPOSE:
		turn = Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO)
	return turn.scaled(Vector2(-1 if flips & FLIP_H else 1, -1 if flips & FLIP_V else 1))
