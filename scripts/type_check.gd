# Compiles every script of the project that Godot runs it in, with warnings as errors. See lint.sh.
extends SceneTree

const WARNINGS := "debug/gdscript/warnings/"
const WARN := 1
const ERROR := 2


func _initialize() -> void:
	for setting: Dictionary in ProjectSettings.get_property_list():
		var key: String = setting.name
		var level: Variant = ProjectSettings.get_setting(key)
		if key.begins_with(WARNINGS) and level is int and level == WARN:
			ProjectSettings.set_setting(key, ERROR)
	ProjectSettings.set_setting(WARNINGS + "untyped_declaration", ERROR)
	# The parser hears of new settings at the end of a frame.
	await process_frame
	await process_frame
	quit(0 if compile_all("res://") else 1)


func compile_all(folder: String) -> bool:
	var clean := true
	for file in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd":
			var script: GDScript = load(folder.path_join(file))
			# An autoload was compiled before the settings changed.
			if script == null or not script.can_instantiate() or script.reload(true) != OK:
				clean = false
	for inner in DirAccess.get_directories_at(folder):
		clean = compile_all(folder.path_join(inner)) and clean
	return clean
