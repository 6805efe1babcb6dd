## Saves a resource of the project in params/ as the editor saves a binary one.
extends SceneTree


func _initialize() -> void:
	var stats: Resource = load("res://stats.gd").new()
	stats.luck = 9.0
	quit(ResourceSaver.save(stats, OS.get_cmdline_user_args()[0], ResourceSaver.FLAG_COMPRESS))
