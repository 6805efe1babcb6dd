## All that Foothold needs to know of this game. The game does not load it.
extends Node

var buttons := {"left": "move_left", "right": "move_right", "jump": "jump"}
var levels := ["levels/meadow.tscn", "levels/ridge.tscn"]

var level: Level


func started() -> void:
	level = get_tree().current_scene


func observe() -> Dictionary:
	var player := level.player
	return {
		"status": "won" if level.door.is_open else "dead" if player.has_fallen else "playing",
		"player": player,
		"mode": player.has_key,
		"goal": level.door if player.has_key else level.key,
	}
