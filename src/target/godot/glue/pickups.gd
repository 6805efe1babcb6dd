extends RefCounted
## Follows the nodes of one group, or the instances of one scene, as the player takes them.

const Host: GDScript = preload("host.gd")

## Those that were left at the last update.
var names: Array[StringName] = []

var _tree: SceneTree
var _source: String
var _instances: Array = []  # some may have been freed
var _appeared: Dictionary = {}  # by instance id


func _init(tree: SceneTree, group_or_scene: String) -> void:
	_tree = tree
	_source = group_or_scene
	if not _is_scene():
		return
	if not _source.begins_with("res://"):
		_source = "res://" + _source
	if not ResourceLoader.exists(_source):
		Host.refuse_adapter('foothold.remaining was given "%s", which is no scene' % group_or_scene)
	for node: Node in tree.root.find_children("*", "", true, false):
		_note(node)
	tree.node_added.connect(_note)


func update() -> void:
	names = []
	for node: Variant in _instances if _is_scene() else _tree.get_nodes_in_group(_source):
		if is_instance_valid(node) and not _is_taken(node):
			names.append(node.name)


func _is_scene() -> bool:
	return _source.get_extension() in ["tscn", "scn"]


func _note(node: Node) -> void:
	if node.scene_file_path == _source and not _instances.has(node):
		_instances = _instances.filter(is_instance_valid)
		_instances.append(node)


## A coin often stays to play its sound, with its shapes switched off. One whose shapes have never
## been on has yet to appear.
func _is_taken(node: Node) -> bool:
	if not node.is_inside_tree() or node.is_queued_for_deletion():
		return true
	var area: Area2D = node as Area2D
	if not area:
		return false
	for holder: int in area.get_shape_owners():
		if not area.is_shape_owner_disabled(holder):
			_appeared[area.get_instance_id()] = true
			return false
	return _appeared.has(area.get_instance_id())
