extends Node

var buttons := {"right": KEY_R, "crash": KEY_C, "hang": KEY_H, "speak": KEY_S}
var levels := ["open", "closed"]

var world: Node2D


func start(level: String, from: int) -> void:
	assert(level != "closed", "not today")
	get_tree().current_scene.position.x = from


func started() -> void:
	world = get_tree().current_scene
	world.ticks = 0


func observe() -> Dictionary:
	var x := world.position.x
	return {
		"status": "won" if x >= 40 else "playing",
		"player": world,
		"broken": "eight" if x == 8 else "",
		"ticks": world.ticks,
	}


func key() -> float:
	return world.position.x
