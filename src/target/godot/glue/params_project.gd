## Reads a project's scripts, scenes and resources, and works out where each member variable gets
## its first value: from its script, or from the inspector in some scene or resource.
extends RefCounted

const FhText := preload("params_source.gd")
const FhScripts := preload("params_script.gd")
const FhScenes := preload("params_scene.gd")

## Where importers put the scenes that they make, as from a Tiled map.
const IMPORTED: String = "res://.godot/imported"


## A node or a resource, with all that the scenes around it have given it.
class FhObject:
	var script_path: String
	var after_script: FhText.FhSpan
	## Property name -> the FhSpan that has the last word.
	var values: Dictionary = {}


## Where one variable's values come from.
class FhUses:
	## Each FhSpan in a scene or resource that gives it one -> whether some object ends up with it.
	var overrides: Dictionary = {}
	## The `after_script` of each object that is left with the script's value.
	var defaults: Array[FhText.FhSpan] = []
	## Whether any object is.
	var default_used: bool = false


## The game's scripts, in an order that depends only on their paths.
var scripts: Array[FhScripts.FhScript] = []
## Of an override's FhSpan -> the file's path with no extension, and the way to its object.
var places: Dictionary = {}
var has_3d: bool = false

var _script_reader: FhScripts = FhScripts.new()
var _scene_reader: FhScenes = FhScenes.new()
var _class_paths: Dictionary = {}
var _scripts: Dictionary = {}  # path -> FhScript, or null if it is not the game's
var _bases: Dictionary = {}  # FhScript -> FhScript, or null
var _objects: Dictionary = {}  # a scene's path -> the key of a section -> FhObject
var _instanced: Dictionary = {}  # paths of the scenes that are part of another
var _made_by_code: Dictionary = {}  # names of files and classes
var _uses: Dictionary = {}  # FhMember -> FhUses
var _assigned: Dictionary = {}  # FhScript -> names that it, or a script that extends it, assigns
var _overwritten: Dictionary = {}  # FhScript -> names
var _assigned_members: Dictionary = {}
var _binaries: Array[String] = []

var _not_the_game: RegEx = RegEx.create_from_string(r"^(Editor[A-Z]|GutTest$|GdUnitTestSuite$)")
var _adapter: RegEx = RegEx.create_from_string(r"(?ms)\A(?=.*^func observe\().*^\w+ buttons\b")
var _maker: RegEx = RegEx.create_from_string(
	r"""\b(\w++)\.new\(|(?|["']([^"'\n]*\.tscn|uid://\w+)|load\(["']([^"'\n]*\.gd))"""
)


func _init() -> void:
	for entry: Dictionary in ProjectSettings.get_global_class_list():
		_class_paths[entry["class"]] = entry["path"]
	_read_folder("res://")
	if DirAccess.dir_exists_absolute(IMPORTED):
		_read_folder(IMPORTED)
	for setting: Dictionary in ProjectSettings.get_property_list():
		var name: String = setting["name"]
		if name.begins_with("autoload/") or name == "application/run/main_scene":
			var link: String = ProjectSettings.get_setting(name)
			var path: String = FhText.resolve(link.lstrip("*"), "res://")
			_made_by_code[path.get_file()] = true
			_read_file(path)
	for script: FhScripts.FhScript in scripts:
		_study(script)
	var seen: Dictionary = {}
	for path: String in _objects:
		var used: bool = not _instanced.has(path) or _made_by_code.has(path.get_file())
		var objects: Dictionary = _objects[path]
		for key: String in objects:
			var object: FhObject = objects[key]
			var object_used: bool = used or key.begins_with("::")
			if seen.get(object, -1) < int(object_used):
				seen[object] = int(object_used)
				_note_uses(object, object_used)


func uses_of(variable: FhScripts.FhMember) -> FhUses:
	if not _uses.has(variable):
		_uses[variable] = FhUses.new()
	return _uses[variable]


## Whether code makes objects of the variable's script, which no inspector has seen.
func is_made_by_code(variable: FhScripts.FhMember) -> bool:
	var script: FhScripts.FhScript = variable.owner
	if script.global_name and _made_by_code.has(script.global_name):
		return true
	return not script.source.quoted_at and _made_by_code.has(script.source.path.get_file())


## Whether a new first value for `variable` would be sure to count. A plain variable that code
## assigns to is state. An export is meant to be tuned, so it has the benefit of the doubt.
func is_tunable(variable: FhScripts.FhMember) -> bool:
	var name: String = variable.name
	for binary: String in _binaries:
		if FhScenes.may_set(binary, name):
			return false
	if variable.exported:
		return name not in _overwritten[variable.owner]
	var assigned: bool = name in _assigned[variable.owner] or name in _assigned_members
	return not assigned and not variable.has_accessor


## Add-ons are left out, but for what the game's scenes, scripts and autoloads are made of.
func _read_folder(folder: String) -> void:
	for file: String in DirAccess.get_files_at(folder):
		_read_file(folder.path_join(file))
	for name: String in DirAccess.get_directories_at(folder):
		var inner: String = folder.path_join(name)
		var ignored: bool = (
			inner == "res://addons"
			or FileAccess.file_exists(inner.path_join(".gdignore"))
			or FileAccess.file_exists(inner.path_join("project.godot"))
		)
		if not ignored:
			_read_folder(inner)


func _read_file(path: String) -> void:
	match path.get_extension():
		"gd":
			_read_script(path)
		"tscn", "tres":
			_read_scene(path)
		"scn", "res":
			var binary: String = FhScenes.read_binary(path)
			if binary:
				_binaries.append(binary)


func _read_script(path: String) -> void:
	if not _scripts.has(path) and path.ends_with(".gd") and FileAccess.file_exists(path):
		var source: FhText.FhSource = FhText.FhSource.new(path, FileAccess.get_file_as_string(path))
		_add_script(path, source, path.get_basename())


func _add_script(path: String, source: FhText.FhSource, full_name: String) -> void:
	var script: FhScripts.FhScript = _script_reader.read(source, full_name)
	_scripts[path] = null
	if _not_the_game.search(script.base) or _adapter.search(source.text):
		return
	var base: String = _class_paths.get(script.base, FhText.resolve(script.base, source.path))
	_read_script(base)
	# This order keeps a script from being its own base.
	_bases[script] = _scripts.get(base)
	_scripts[path] = script
	_assigned[script] = {}
	scripts.append(script)


func _read_scene(path: String) -> void:
	if _objects.has(path) or not path.get_extension() in ["tscn", "tres"]:
		return
	var objects: Dictionary = {}
	_objects[path] = objects
	if not FileAccess.file_exists(path):
		return
	var source: FhText.FhSource = FhText.FhSource.new(path, FileAccess.get_file_as_string(path))
	has_3d = has_3d or 'Body3D"' in source.text
	var scene: FhScenes.FhScene = _scene_reader.read(source)
	for inner: String in scene.built_in_scripts:
		var code: FhText.FhSource = scene.built_in_scripts[inner]
		_add_script(inner, code, path.get_basename() + "." + inner.get_slice("::", 1))
	for packed: String in scene.packed_scenes:
		_made_by_code[packed.get_file()] = true

	for section: FhScenes.FhSection in scene.sections:
		if section.instance_path:
			_instance(section, objects)
		var earlier: FhObject = objects.get(section.key)
		if not section.script_path and not (earlier and section.values):
			continue
		var object: FhObject = FhObject.new()
		object.script_path = section.script_path if section.script_path else earlier.script_path
		object.after_script = section.after_script if section.script_path else earlier.after_script
		object.values = section.values.duplicate()
		if earlier:
			object.values.merge(earlier.values)
		objects[section.key] = object
		_read_script(object.script_path)
		for span: FhText.FhSpan in section.values.values():
			places[span] = [path.get_basename(), section.key.trim_prefix("::").trim_prefix(".")]


## Adds the nodes of the scene that `section` instances. They are shared until they are changed.
func _instance(section: FhScenes.FhSection, objects: Dictionary) -> void:
	_instanced[section.instance_path] = true
	_read_scene(section.instance_path)
	var inner: Dictionary = _objects.get(section.instance_path, {})
	for key: String in inner:
		if key == ".":
			objects[section.key] = inner[key]
		elif not key.begins_with("::"):
			objects[key if section.key == "." else section.key + "/" + key] = inner[key]


## Notes what the code of `script` assigns to, and what it makes.
func _study(script: FhScripts.FhScript) -> void:
	var assigned: Dictionary = {}
	var overwritten: Dictionary = {}
	_script_reader.find_assigned(script, assigned)
	_script_reader.find_overwritten(script, overwritten)
	_script_reader.find_assigned_members(script, _assigned_members)
	_overwritten[script] = overwritten
	for found: RegExMatch in _maker.search_all(script.source.text):
		var name: String = found.get_string(1)
		var file: String = FhText.resolve(found.get_string(2), "res://").get_file()
		_made_by_code[name if name else file] = true
	var ancestor: FhScripts.FhScript = script
	while ancestor:
		var names: Dictionary = _assigned[ancestor]
		names.merge(assigned)
		ancestor = _bases[ancestor]


## `used` is false for an object that is only ever part of a larger scene, which may change it.
func _note_uses(object: FhObject, used: bool) -> void:
	var script: FhScripts.FhScript = _scripts.get(object.script_path)
	while script:
		for variable: FhScripts.FhMember in script.variables:
			if variable.scope:
				continue
			var uses: FhUses = uses_of(variable)
			# An @onready value is given last, over the inspector's.
			var span: FhText.FhSpan = null if variable.onready else object.values.get(variable.name)
			if span:
				uses.overrides[span] = used or uses.overrides.get(span, false)
			elif used:
				uses.default_used = true
				if variable.has_accessor and not variable.onready:
					uses.defaults.append(object.after_script)
		script = _bases[script]
