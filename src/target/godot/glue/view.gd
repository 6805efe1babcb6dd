extends RefCounted
## Tells the host what an adapter's `observe` returns. A refusal names the field.

const Host: GDScript = preload("host.gd")
const Shapes: GDScript = preload("shapes.gd")

const STATUSES: Array[String] = ["playing", "won", "dead"]
const FIELDS: Array[String] = [
	"status",
	"player",
	"grounded",
	"vx",
	"vy",
	"mode",
	"room",
	"resource",
	"bounds",
	"goal",
	"broken",
	"ticks",
]
const TARGET_FIELDS: Array[String] = ["name", "box", "taken"]
const DEEPEST_ARRAY: int = 32

## Where the player was last seen.
var player: Rect2
## Whether it was dead then.
var is_dead: bool = false


static func has_player(seen: Variant) -> bool:
	return not seen is Dictionary or not seen.has("player") or not _is_absent(seen.player)


## Returns the host's next command.
func tell(seen: Variant) -> String:
	if not seen is Dictionary:
		_refuse("what observe() returns", seen, "a Dictionary with a status and a player")
	var view: Dictionary = seen
	for field: Variant in view:
		if not FIELDS.has(str(field)):
			Host.refuse_adapter(
				'observe() has no field "%s"; it has %s' % [field, ", ".join(FIELDS)]
			)
	if not view.has("player") and player == Rect2():
		Host.refuse_adapter('observe() needs a "player": its body, or a Rect2')
	var status: int = STATUSES.find(str(view.get("status")))
	if status < 0:
		_refuse("observe().status", view.get("status"), '"playing", "won" or "dead"')
	is_dead = STATUSES[status] == "dead"

	var body: Variant = view.get("player")
	var grounded: bool = false
	var velocity: Vector2 = Vector2.ZERO
	if not _is_absent(body):
		player = box(body, "observe().player")
		if body is CharacterBody2D:
			grounded = body.is_on_floor()
			velocity = body.velocity
		elif body is RigidBody2D:
			velocity = body.linear_velocity
	var bounds: Rect2 = box(view.get("bounds"), "observe().bounds")
	var goal: Rect2 = box(view.get("goal"), "observe().goal")
	var numbers: PackedFloat64Array = [
		status,
		player.position.x,
		player.position.y,
		player.size.x,
		player.size.y,
		_number(view, "grounded", float(grounded)),
		_number(view, "vx", velocity.x),
		_number(view, "vy", velocity.y),
		_number(view, "room", 0.0),
		_number(view, "resource", 0.0),
		bounds.position.x,
		bounds.position.y,
		bounds.size.x,
		bounds.size.y,
		goal.position.x,
		goal.position.y,
		goal.size.x,
		goal.size.y,
		_number(view, "ticks", Engine.get_physics_frames()),
	]
	var broken: Variant = view.get("broken")
	if broken:
		Host.tell("broken", PackedFloat64Array(), str(broken))
	return Host.tell("view", numbers, facts(view.get("mode"), "observe().mode"))


## Returns the host's next command. A node that has been freed is left out, and so has vanished.
static func tell_targets(listed: Variant, scene: Node) -> String:
	if not listed is Array:
		_refuse("what targets() returns", listed, "an Array")
	for i: int in listed.size():
		var one: Variant = listed[i]
		if typeof(one) == TYPE_OBJECT and _is_absent(one):
			continue
		if one is Node:
			one = {"name": scene.get_path_to(one) if scene else one.get_path(), "box": one}
		_tell_target(one, "targets()[%d]" % i)
	return Host.tell("listed")


static func _tell_target(one: Variant, what: String) -> void:
	if not one is Dictionary:
		_refuse(what, one, "a 2D node, or a Dictionary with a name and a box")
	for field: Variant in one:
		if not TARGET_FIELDS.has(str(field)):
			Host.refuse_adapter('%s has no field "%s"; it has name, box and taken' % [what, field])
	var name: Variant = one.get("name")
	if not typeof(name) in [TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH, TYPE_INT]:
		_refuse(what + ".name", name, "a string or a whole number")
	var place: Variant = one.get("box")
	if typeof(place) == TYPE_NIL:
		_refuse(what + ".box", place, "a Rect2, a 2D node or {x, y, w, h}")
	if _is_absent(place) and not one.get("taken"):
		return
	var at: Rect2 = box(place, what + ".box")
	var taken: int = 1 if one.get("taken") else 0
	Host.tell("target", [at.position.x, at.position.y, at.size.x, at.size.y, taken], str(name))


## A mode or a key, as text. A node would stand for its id, which says nothing of its state.
static func facts(value: Variant, what: String, depth: int = 0) -> String:
	match typeof(value):
		TYPE_NIL:
			return ""
		TYPE_BOOL, TYPE_INT:
			return str(int(value))
		TYPE_FLOAT:
			return str(int(value)) if absf(value) < 1e15 and value == floorf(value) else _exact(value)
		TYPE_OBJECT, TYPE_CALLABLE, TYPE_SIGNAL, TYPE_RID:
			_refuse(what, value, "a number, a bool, a string, or an Array or Dictionary of those")
		TYPE_ARRAY, TYPE_DICTIONARY:
			if depth == DEEPEST_ARRAY:
				Host.refuse_adapter("%s is nested more than %d deep" % [what, DEEPEST_ARRAY])
			var words: String = "["
			for item: Variant in value if value is Array else [value.keys(), value.values()]:
				words += facts(item, what if depth else "an item of " + what, depth + 1) + ","
			return words + "]"
	return _exact(value)


static func box(value: Variant, what: String) -> Rect2:
	if _is_absent(value):
		return Rect2()
	if value is Rect2 or value is Rect2i:
		return value
	if value is CanvasItem:
		return Shapes.box_of(value)
	if value is Dictionary and value.has_all(["x", "y", "w", "h"]):
		return Rect2(value.x, value.y, value.w, value.h)
	_refuse(what, value, "a Rect2, a 2D node or {x, y, w, h}")
	return Rect2()


static func _exact(value: Variant) -> String:
	return var_to_bytes(value).hex_encode()


## Null, or a node that has been freed or has left the tree.
static func _is_absent(value: Variant) -> bool:
	if typeof(value) != TYPE_OBJECT:
		return typeof(value) == TYPE_NIL
	return not is_instance_valid(value) or (value is Node and not value.is_inside_tree())


static func _number(view: Dictionary, field: String, otherwise: float) -> float:
	var value: Variant = view.get(field)
	if typeof(value) == TYPE_NIL:
		return otherwise
	if not (value is float or value is int or value is bool):
		_refuse("observe()." + field, value, "a number")
	return float(value)


static func _refuse(what: String, value: Variant, wanted: String) -> void:
	var shown: String = '"%s"' % value if value is String else str(value)
	Host.refuse_adapter("%s is %s; it must be %s" % [what, shown.left(80), wanted])
