## A project's constants, exports, tuning variables and physics settings, as parameters.
##
## A parameter is a value that is written in the project's files, and setting it edits those before
## Godot has read them. So whatever is computed from it follows, just as after an edit by hand.
## The edits never reach the user's project.
extends RefCounted

const FhHost := preload("host.gd")
const FhText := preload("params_source.gd")
const FhScripts := preload("params_script.gd")
const FhProject := preload("params_project.gd")

## As fh_param_type.
enum FhType { DOUBLE, FLOAT, INT, BOOL }

const MOST_INT: int = 0x7fffffff

## An export with values of its own in more places than this is part of the levels' design.
const MOST_PLACES: int = 20

const TICK_RATE: String = "physics/common/physics_ticks_per_second"
## Settings of both 2D and 3D, with the AreaParameter of a space that each is copied to.
const SPACE_SETTINGS: Dictionary = {
	"default_gravity": PhysicsServer2D.AREA_PARAM_GRAVITY,
	"default_gravity_vector": PhysicsServer2D.AREA_PARAM_GRAVITY_VECTOR,
	"default_linear_damp": PhysicsServer2D.AREA_PARAM_LINEAR_DAMP,
	"default_angular_damp": PhysicsServer2D.AREA_PARAM_ANGULAR_DAMP,
}


## One value, which is a parameter; or a vector, which is one for each axis.
class FhParameter:
	var name: String
	## "@" and a place, if objects differ in this value.
	var place: String
	var value: Variant
	## Where it is written. Empty for a setting.
	var spans: Array[FhText.FhSpan] = []

	func name_of(axis: String) -> String:
		return name + ("." + axis if axis else "") + place


var _unfit: RegEx = RegEx.create_from_string(r"[^-\w./\x{80}-\x{10ffff}]")


## [name, value, type] for each parameter.
func list() -> Array:
	var project: FhProject = FhProject.new()
	var rows: Array = []
	for parameter: FhParameter in _in_files(project) + _settings(project.has_3d):
		for axis: String in _axes(parameter):
			var value: Variant = parameter.value[axis] if axis else parameter.value
			var number: float = type_convert(value, TYPE_FLOAT)
			var type: FhType = FhType.BOOL if value is bool else FhType.INT
			if value is float:
				type = FhType.FLOAT if axis else FhType.DOUBLE
			if is_finite(number) and (type != FhType.INT or absf(number) <= MOST_INT):
				var shown: float = FhText.decimal(number, true).to_float() if axis else number
				rows.append([parameter.name_of(axis), shown, type])
	return rows


## Gives parameters new values, by name. None of the project's scripts may have been loaded.
func apply(tree: SceneTree, changes: Dictionary) -> void:
	var left: Dictionary = changes.duplicate()
	for setting: FhParameter in _settings(true):
		if _take(setting, left):
			_apply_setting(tree, setting)
	if not left:
		return
	var files: Dictionary = {}
	for parameter: FhParameter in _in_files(FhProject.new()):
		if _take(parameter, left):
			for span: FhText.FhSpan in parameter.spans:
				files[FhText.write(span, parameter.value)] = parameter.name + parameter.place
	if left:
		FhHost.refuse("%s cannot be set, since the project no longer has it" % left.keys()[0])
	for source: FhText.FhSource in files:
		var trouble: String = _save(source)
		if trouble:
			FhHost.refuse("%s cannot be set, since %s %s" % [files[source], source.path, trouble])


## Returns what went wrong, if anything.
static func _save(source: FhText.FhSource) -> String:
	if ResourceLoader.has_cached(source.path):
		return "is loaded as Godot starts, by a theme or a resource loader"
	var file: FileAccess = FileAccess.open(source.path, FileAccess.WRITE)
	if not file:
		return "cannot be rewritten: " + error_string(FileAccess.get_open_error())
	var text: String = source.edited()
	@warning_ignore("return_value_discarded")
	file.store_string(text)
	file.close()
	return "" if FileAccess.get_file_as_string(source.path) == text else "cannot be rewritten"


## Moves the changes that are for `parameter` into its value. Returns whether there were any.
static func _take(parameter: FhParameter, changes: Dictionary) -> bool:
	var changed: bool = false
	for axis: String in _axes(parameter):
		var value: Variant = changes.get(parameter.name_of(axis))
		if not changes.erase(parameter.name_of(axis)):
			continue
		changed = true
		if axis:
			parameter.value[axis] = value
		else:
			parameter.value = type_convert(value, typeof(parameter.value))
	return changed


static func _axes(parameter: FhParameter) -> PackedStringArray:
	var axes: String = FhText.axes_of(parameter.value)
	return axes.split() if axes else PackedStringArray([""])


static func _settings(with_3d: bool) -> Array[FhParameter]:
	var names: Array[String] = [TICK_RATE]
	for space: String in ["2d", "3d"] if with_3d else ["2d"]:
		for setting: String in SPACE_SETTINGS:
			names.append("physics/%s/%s" % [space, setting])
	var settings: Array[FhParameter] = []
	for name: String in names:
		var setting: FhParameter = FhParameter.new()
		setting.name = name
		setting.value = ProjectSettings.get_setting(name)
		# Older editors saved a whole gravity as an int.
		if name != TICK_RATE and setting.value is int:
			setting.value = type_convert(setting.value, TYPE_FLOAT)
		settings.append(setting)
	return settings


## Godot has by now copied the settings to the engine and to the root's spaces.
static func _apply_setting(tree: SceneTree, setting: FhParameter) -> void:
	var was: Variant = ProjectSettings.get_setting(setting.name)
	var whole: bool = was is int and setting.value == floor(setting.value)
	var value: Variant = type_convert(setting.value, TYPE_INT) if whole else setting.value
	ProjectSettings.set_setting(setting.name, value)
	if setting.name == TICK_RATE:
		if value < 1:
			FhHost.refuse("%s must be at least 1" % TICK_RATE)
		Engine.physics_ticks_per_second = value
	elif "/2d/" in setting.name:
		var which: PhysicsServer2D.AreaParameter = SPACE_SETTINGS[setting.name.get_file()]
		PhysicsServer2D.area_set_param(tree.root.world_2d.space, which, value)
	else:
		var which: PhysicsServer3D.AreaParameter = SPACE_SETTINGS[setting.name.get_file()]
		PhysicsServer3D.area_set_param(tree.root.world_3d.space, which, value)


func _in_files(project: FhProject) -> Array[FhParameter]:
	var members: Array[FhScripts.FhMember] = []
	var groups: Array[Array] = []
	for script: FhScripts.FhScript in project.scripts:
		for constant: FhScripts.FhMember in script.constants:
			members.append(constant)
			groups.append([_parameter(constant.span.value, [constant.span])])
		for variable: FhScripts.FhMember in script.variables:
			var group: Array[FhParameter] = _of_variable(project, variable)
			if group and project.is_tunable(variable):
				members.append(variable)
				groups.append(group)

	var names: Array[String] = _shortest_unique(members.map(_names_for))
	var parameters: Array[FhParameter] = []
	for i: int in groups.size():
		for parameter: FhParameter in groups[i]:
			parameter.name = names[i]
			parameters.append(parameter)
	return parameters


## If all objects start with one value, that is one parameter. Otherwise there is one for each place
## that gives a value, and none with the plain name, which could not mean them all.
func _of_variable(project: FhProject, variable: FhScripts.FhMember) -> Array[FhParameter]:
	var uses: FhProject.FhUses = project.uses_of(variable)
	var overrides: Array[FhText.FhSpan] = []
	for span: FhText.FhSpan in uses.overrides:
		if uses.overrides[span]:
			overrides.append(span)

	# Godot calls a setter for the inspector's value, and not for the script's.
	var defaults: Array[FhText.FhSpan] = [variable.span]
	var added: Dictionary = {}
	for at: FhText.FhSpan in uses.defaults:
		if not added.has(at):
			added[at] = true
			defaults.append(FhText.FhSpan.new(at.source, at.from, at.to))
			defaults[-1].prefix = "\n%s = " % variable.name

	var found: Array[FhParameter] = []
	if uses.default_used or not overrides or project.is_made_by_code(variable):
		found.append(_parameter(variable.span.value, defaults))
		found[0].place = "@default"
	for span: FhText.FhSpan in overrides:
		var type: int = variable.type if variable.type else typeof(span.value)
		found.append(_parameter(type_convert(span.value, type), [span]))

	var first: Variant = found[0].value
	if found.all(func(other: FhParameter) -> bool: return is_same(other.value, first)):
		defaults.append_array(uses.overrides.keys())
		found = [_parameter(first, defaults)]
	elif overrides.size() > MOST_PLACES:
		found = found.slice(0, found.size() - overrides.size())
	else:
		var choices: Array[Array] = [["default"]]
		for span: FhText.FhSpan in overrides:
			var file: String = project.places[span][0]
			var inner: String = "/" + project.places[span][1] if project.places[span][1] else ""
			choices.append([file.get_file() + inner, file.trim_prefix("res://") + inner])
		var places: Array[String] = _shortest_unique(choices)
		for i: int in overrides.size():
			found[i - overrides.size()].place = "@" + places[i + 1]
	return found.filter(func(parameter: FhParameter) -> bool: return parameter.value != null)


static func _parameter(value: Variant, spans: Array[FhText.FhSpan]) -> FhParameter:
	var parameter: FhParameter = FhParameter.new()
	parameter.value = value
	parameter.spans = spans
	return parameter


static func _names_for(member: FhScripts.FhMember) -> Array:
	var script: FhScripts.FhScript = member.owner
	var within: String = "." + member.scope + member.name
	var file: String = script.source.path.get_file().get_basename()
	return [
		member.name,
		(script.global_name if script.global_name else file) + within,
		script.full_name.trim_prefix("res://") + within,
	]


## From each list of choices, the first that is in no other list; or else the last, with a number.
## What would not do in NAME=VALUE, or in a list of those, becomes "_".
func _shortest_unique(choices: Array) -> Array[String]:
	var fit: Array[Dictionary] = []
	var counts: Dictionary = {}
	for names: Array in choices:
		fit.append({})
		for name: String in names:
			fit[-1][_unfit.sub(name, "_", true)] = true
		for name: String in fit[-1]:
			counts[name] = counts.get(name, 0) + 1
	var chosen: Array[String] = []
	var repeats: Dictionary = {}
	for names: Dictionary in fit:
		var best: String = ""
		for name: String in names:
			best = name
			if counts[name] == 1:
				break
		repeats[best] = repeats.get(best, 0) + 1
		chosen.append(best if repeats[best] == 1 else "%s-%d" % [best, repeats[best]])
	return chosen
