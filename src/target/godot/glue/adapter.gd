extends RefCounted
## Loads the user's adapter, and refuses one whose members Foothold would misread or never call.

const Host: GDScript = preload("host.gd")

## Each function that Foothold calls, with the arguments that it is given.
const FUNCTIONS: Dictionary = {
	"observe": [],
	"start": ["level", "seed"],
	"started": [],
	"tick": ["held"],
	"key": [],
	"camera": [],
	"targets": [],
}


static func make(path: String) -> Node:
	var script: GDScript = load(path) as GDScript
	if not script or not ClassDB.is_parent_class(script.get_instance_base_type(), "Node"):
		Host.refuse_adapter("it must be a GDScript that extends Node")
	if script.get_script_constant_map().has("TODO"):
		Host.refuse_adapter("it is not filled in yet; do its TODOs, then delete its `const TODO`")
	for function: Dictionary in script.get_script_method_list():
		var given: Variant = FUNCTIONS.get(str(function.name))
		var most: int = function.args.size()
		if given is Array and (given.size() > most or given.size() < most - function.default_args.size()):
			Host.refuse_adapter("it must be `func %s(%s)`" % [function.name, ", ".join(given)])
	var adapter: Node = script.new()
	if not adapter.has_method("observe"):
		Host.refuse_adapter("it needs `func observe() -> Dictionary`")
	return adapter


static func levels_of(adapter: Node) -> Variant:
	var levels: Variant = adapter.get("levels")
	if typeof(levels) != TYPE_NIL and typeof(levels) < TYPE_ARRAY:
		Host.refuse_adapter('`levels` must be an Array, such as ["levels/one.tscn"]')
	for level: Variant in levels if levels else []:
		if typeof(level) == TYPE_OBJECT:
			Host.refuse_adapter("`levels` must hold the scenes' paths, and not preload them")
	return levels if levels else []
