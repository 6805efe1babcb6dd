extends RefCounted
## What an adapter gets in its `foothold` variable.

signal stepped

const Buttons: GDScript = preload("buttons.gd")
const Pickups: GDScript = preload("pickups.gd")
const Shapes: GDScript = preload("shapes.gd")
const View: GDScript = preload("view.gd")

## The res:// path of the scene that the level began in.
var level_scene: String = ""
## Whether that scene has been changed, or reloaded. A change that a timer makes leaves one frame
## with no scene, which does not count, since it cannot yet be told where the game is going.
var scene_changed: bool:
	get:
		return _scene_id != 0 and _tree.current_scene and _scene_id != _id_of(_tree.current_scene)
## The res:// path of the scene that has taken its place, or "".
var next_scene: String:
	get:
		return _tree.current_scene.scene_file_path if scene_changed else ""
## Whether the player is more than a screen below all the tiles and shapes of the level.
var fell: bool:
	get:
		if _view.player == Rect2():
			return false
		# Measured again on each passing, since a level may grow downward.
		if _view.player.position.y > _pit:
			var bottom: float = _bottom_of(_tree.root)
			_pit = bottom + _tree.root.get_visible_rect().size.y if bottom > -INF else INF
		return _view.player.position.y > _pit

var _tree: SceneTree
var _view: View
var _buttons: Buttons
var _pickups: Dictionary = {}  # by group or scene
var _scene_id: int = 0
var _pit: float = -INF


func _init(tree: SceneTree, view: View) -> void:
	_tree = tree
	_view = view


## Holds these buttons, by name, and lets the others go. Await it to let a frame pass.
func step(held: Dictionary = {}) -> Signal:
	if _buttons:
		_buttons.hold(_buttons.mask_of(held))
	return stepped


## Holds an input action or a key for one frame and lets it go, as on a title screen.
func press(control: Variant) -> void:
	Buttons.check(control, "what foothold.press was given")
	Buttons.send(control, true)
	await stepped
	Buttons.send(control, false)
	await stepped


## The names of a group's nodes, or of a scene's instances, that have not been taken. Once the
## level's scene has gone, the answer stays as it was, or a death would seem to take them all.
func remaining(group_or_scene: String) -> Array[StringName]:
	if not _pickups.has(group_or_scene):
		_pickups[group_or_scene] = Pickups.new(_tree, group_or_scene)
	var pickups: Pickups = _pickups[group_or_scene]
	if _scene_id == _id_of(_tree.current_scene):
		pickups.update()
	return pickups.names


func _use(buttons: Buttons) -> void:
	_buttons = buttons


func _note_scene() -> void:
	_scene_id = _id_of(_tree.current_scene)
	level_scene = _tree.current_scene.scene_file_path if _tree.current_scene else ""


static func _id_of(node: Node) -> int:
	return node.get_instance_id() if node else 0


## Bodies that can fall themselves are left out, with all that they carry.
static func _bottom_of(node: Node) -> float:
	var bottom: float = -INF
	if node is CharacterBody2D or node is RigidBody2D or node is CanvasLayer:
		return bottom
	if node is CollisionObject2D:
		bottom = Shapes.box_of(node).end.y
	elif node is Node2D and node.has_method("get_used_rect") and node.get("tile_set"):
		bottom = node.to_global(node.map_to_local(node.get_used_rect().end)).y
	for child: Node in node.get_children():
		bottom = maxf(bottom, _bottom_of(child))
	return bottom
