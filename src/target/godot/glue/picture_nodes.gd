## Draws one node: the art of a sprite, a polygon or a control, or the shapes of a body or an area.
extends RefCounted

const Art := preload("picture_art.gd")
const Pen := preload("picture_pen.gd")
const Shapes := preload("shapes.gd")
const Style := preload("picture_style.gd")

## Small scenery, of which there may be a great deal, is drawn coarser than other art.
const CELLS := 8
const SMALL_CELLS := 4
const ACTOR_TOLERANCE := 0.3
const SCENERY_TOLERANCE := 0.4
## Of a segment, and of the top of a one-way shape.
const LINE_WIDTH := 3.0
const POINTS_IN_HALF_CIRCLE := 7


## All that decides how a node's art looks in its own coordinates, or nothing if it has none:
## a `color`, and either `points`, with a `width` if they are a line, or a `box`, which may show a
## `region` of a `texture`. A flipped box has a negative size.
static func art_of(item: CanvasItem) -> Dictionary:
	if item is Sprite2D:
		if not item.texture:
			return {}
		var sheet: Rect2 = item.region_rect if item.region_enabled else _whole(item.texture)
		var size := sheet.size / Vector2(item.hframes, item.vframes)
		var region := Rect2(sheet.position + size * Vector2(item.frame_coords), size)
		return _textured(item.texture, region, _flipped(item.get_rect(), item))
	if item is AnimatedSprite2D:
		var frame := Shapes.frame_of(item)
		if not frame:
			return {}
		return _textured(frame, _whole(frame), _flipped(Shapes.frame_rect(item, frame), item))
	if item is Polygon2D:
		var color: Color = item.color
		if item.texture:
			color *= Color(Art.mean(item.texture, _whole(item.texture)), 1)
		var outline: PackedVector2Array = item.polygon
		outline = outline.slice(0, outline.size() - item.internal_vertex_count)
		return {"color": color, "points": Transform2D(0, item.offset) * outline}
	if item is Line2D:
		return {"color": item.default_color, "points": item.points, "width": item.width}
	if item is Control:
		var box := Rect2(Vector2.ZERO, item.size)
		if item is ColorRect:
			return {"color": item.color, "box": box}
		if item is Panel and item.get_theme_stylebox("panel") is StyleBoxFlat:
			return {"color": item.get_theme_stylebox("panel").bg_color, "box": box}
		if (item is TextureRect or item is NinePatchRect) and item.texture:
			return _textured(item.texture, _whole(item.texture), box)
	return {}


static func draw_art(
	pen: Pen, art: Dictionary, tint: Color, is_actor: bool, is_small: bool
) -> void:
	var color := Style.faded(art.color * tint, 1.0 if is_actor else Style.SCENERY)
	if "width" in art:
		for i in range(1, art.points.size()):
			pen.line(art.points[i - 1], art.points[i], art.width, color)
	elif "points" in art:
		pen.polygon(art.points, color)
	elif "texture" in art:
		var cells := SMALL_CELLS if is_small and not is_actor else CELLS
		var tolerance := ACTOR_TOLERANCE if is_actor else SCENERY_TOLERANCE
		var to_box := Transform2D(0, art.box.size, 0, art.box.position)
		for patch in Art.mosaic(art.texture, art.region, cells, tolerance):
			pen.rect(to_box * patch.box, patch.color * color)
	else:
		pen.rect(art.box, color)


## The shapes that are switched on. `shown` is where an endless one is cut off.
static func draw_shapes(body: CollisionObject2D, color: Color, shown: Rect2) -> PackedFloat64Array:
	var numbers := PackedFloat64Array()
	for holder in body.get_shape_owners():
		if body.is_shape_owner_disabled(holder):
			continue
		var pen := Pen.new(body.global_transform * body.shape_owner_get_transform(holder))
		var one_way := body.is_shape_owner_one_way_collision_enabled(holder)
		for i in body.shape_owner_get_shape_count(holder):
			var shape := body.shape_owner_get_shape(holder, i)
			if one_way and shape is RectangleShape2D:
				var box := shape.get_rect()
				pen.rect(box, Style.faded(color, Style.ONE_WAY))
				box.size.y = minf(box.size.y, LINE_WIDTH)
				pen.rect(box, color)
			else:
				var alpha := Style.SCENERY if one_way else 1.0
				_draw_shape(pen, shape, Style.faded(color, alpha), shown)
		numbers.append_array(pen.numbers)
	return numbers


static func _draw_shape(pen: Pen, shape: Shape2D, color: Color, shown: Rect2) -> void:
	if shape is CircleShape2D:
		pen.boxed(Pen.Kind.ELLIPSE, Shapes.shape_box(shape, pen.place), color)
	elif shape is CapsuleShape2D:
		var half := PackedVector2Array()
		for i in POINTS_IN_HALF_CIRCLE:
			var along := Vector2.from_angle(PI * i / (POINTS_IN_HALF_CIRCLE - 1))
			half.append(along * shape.radius + Vector2(0, shape.height / 2 - shape.radius))
		var outline := Geometry2D.convex_hull(half + Transform2D(PI, Vector2.ZERO) * half)
		pen.polygon(outline.slice(1), color)  # a hull repeats its first point
	elif shape is ConvexPolygonShape2D:
		pen.polygon(shape.points, color)
	elif shape is ConcavePolygonShape2D:
		var ends: PackedVector2Array = shape.segments
		for i in range(1, ends.size(), 2):
			pen.line(ends[i - 1], ends[i], LINE_WIDTH, color)
	elif shape is SegmentShape2D:
		pen.line(shape.a, shape.b, LINE_WIDTH, color)
	elif shape is SeparationRayShape2D:
		pen.line(Vector2.ZERO, Vector2(0, shape.length), LINE_WIDTH, color)
	elif shape is WorldBoundaryShape2D:
		var seen := pen.place.affine_inverse() * shown
		var normal: Vector2 = shape.normal.normalized()
		var edge: Vector2 = normal * shape.distance
		var far := seen.get_center().distance_to(edge) + seen.size.length()
		var behind := Pen.corners(Rect2(-far, -far, far, 2 * far))
		behind = Transform2D(normal.angle(), edge) * behind
		for part in Geometry2D.intersect_polygons(behind, Pen.corners(seen)):
			pen.polygon(part, color)
	else:
		pen.rect(shape.get_rect(), color)


static func _textured(texture: Texture2D, region: Rect2, box: Rect2) -> Dictionary:
	return {"color": Color.WHITE, "box": box, "texture": texture, "region": region}


static func _whole(texture: Texture2D) -> Rect2:
	return Rect2(Vector2.ZERO, texture.get_size())


static func _flipped(box: Rect2, sprite: Node2D) -> Rect2:
	var size := box.size * Vector2(-1 if sprite.flip_h else 1, -1 if sprite.flip_v else 1)
	return Rect2(box.get_center() - size / 2, size)
