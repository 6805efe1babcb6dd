## Where a node is, as a box in the world. An adapter may give a node wherever the view has a box,
## so this runs on every tick.
extends RefCounted

const NOWHERE: Rect2 = Rect2(0, 0, -1, -1)


## The box of a body's or an area's collision shapes, or else of a sprite or a control. A node that
## is none of these takes the box of what it holds, or is a point.
static func box_of(node: Node) -> Rect2:
	var box: Rect2 = _solid_box(node)
	if box.size.x < 0:
		box = _visible_box(node)
	if box.size.x >= 0:
		return box
	var item: CanvasItem = node as CanvasItem
	return Rect2(item.get_global_transform().origin, Vector2.ZERO) if item else Rect2()


## The part of its own coordinates that an animated sprite's present frame covers.
static func frame_rect(sprite: AnimatedSprite2D, frame: Texture2D) -> Rect2:
	var size: Vector2 = frame.get_size()
	return Rect2(sprite.offset - size / 2 if sprite.centered else sprite.offset, size)


## Null if it shows nothing.
static func frame_of(sprite: AnimatedSprite2D) -> Texture2D:
	var frames: SpriteFrames = sprite.sprite_frames
	if not frames or not frames.has_animation(sprite.animation):
		return null
	return frames.get_frame_texture(sprite.animation, sprite.frame)


static func _solid_box(node: Node) -> Rect2:
	var body: CollisionObject2D = node as CollisionObject2D
	if body:
		# A door that is still locked, or a dying player, has often switched all its shapes off.
		var enabled: Rect2 = _body_box(body, false)
		return enabled if enabled.size.x >= 0 else _body_box(body, true)
	var collider: CollisionShape2D = node as CollisionShape2D
	if collider and collider.shape:
		return shape_box(collider.shape, collider.global_transform)
	var polygon: CollisionPolygon2D = node as CollisionPolygon2D
	if polygon:
		return points_box(polygon.global_transform * polygon.polygon)

	# Bodies come first, since an area beside one is a sensor, such as the reach of a sword.
	var bodies: Rect2 = NOWHERE
	var others: Rect2 = NOWHERE
	for child: Node in node.get_children():
		if child is PhysicsBody2D:
			bodies = _joined(bodies, _solid_box(child))
		else:
			others = _joined(others, _solid_box(child))
	return bodies if bodies.size.x >= 0 else others


static func _body_box(body: CollisionObject2D, disabled: bool) -> Rect2:
	var box: Rect2 = NOWHERE
	for holder: int in body.get_shape_owners():
		if body.is_shape_owner_disabled(holder) != disabled:
			continue
		var place: Transform2D = body.global_transform * body.shape_owner_get_transform(holder)
		for i: int in body.shape_owner_get_shape_count(holder):
			box = _joined(box, shape_box(body.shape_owner_get_shape(holder, i), place))
	return box


static func shape_box(shape: Shape2D, place: Transform2D) -> Rect2:
	if shape is RectangleShape2D:
		return _placed(shape.get_rect(), place)
	if shape is CapsuleShape2D or shape is CircleShape2D:
		# Not the box of a turned box, which would swell and shrink as a ball rolls.
		var size: Vector2 = shape.get_rect().size
		var across: Vector2 = Vector2(
			Vector2(place.x.x, place.y.x).length(), Vector2(place.x.y, place.y.y).length()
		)
		var whole: Vector2 = across * size.x + place.y.abs() * (size.y - size.x)
		return Rect2(place.origin - whole / 2, whole)
	var convex: ConvexPolygonShape2D = shape as ConvexPolygonShape2D
	if convex:
		return points_box(place * convex.points)
	var ray: SeparationRayShape2D = shape as SeparationRayShape2D
	if ray:
		return _placed(Rect2(0, 0, 0, ray.length), place)
	return _placed(shape.get_rect(), place)


static func _visible_box(node: Node) -> Rect2:
	var sprite: Sprite2D = node as Sprite2D
	if sprite and sprite.texture:
		return _placed(sprite.get_rect(), sprite.global_transform)
	var animated: AnimatedSprite2D = node as AnimatedSprite2D
	if animated and frame_of(animated):
		return _placed(frame_rect(animated, frame_of(animated)), animated.global_transform)
	var polygon: Polygon2D = node as Polygon2D
	if polygon:
		var place: Transform2D = polygon.global_transform.translated_local(polygon.offset)
		return points_box(place * polygon.polygon)
	var control: Control = node as Control
	if control:
		return _placed(Rect2(Vector2.ZERO, control.size), control.get_global_transform())

	var box: Rect2 = NOWHERE
	for child: Node in node.get_children():
		var item: CanvasItem = child as CanvasItem
		if item and item.visible:
			box = _joined(box, _visible_box(item))
	return box


## Unlike `place * rect`, its size is not rounded differently from one position to the next.
static func _placed(rect: Rect2, place: Transform2D) -> Rect2:
	var size: Vector2 = place.x.abs() * rect.size.x + place.y.abs() * rect.size.y
	return Rect2(place * rect.get_center() - size / 2, size)


static func points_box(points: PackedVector2Array) -> Rect2:
	if points.is_empty():
		return NOWHERE
	var box: Rect2 = Rect2(points[0], Vector2.ZERO)
	for point: Vector2 in points:
		box = box.expand(point)
	return box


static func _joined(a: Rect2, b: Rect2) -> Rect2:
	if a.size.x < 0:
		return b
	return a if b.size.x < 0 else a.merge(b)
