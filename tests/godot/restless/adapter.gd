extends Node

var buttons := {"left": "ui_left", "right": "ui_right"}


func observe() -> Dictionary:
	var game: Node = get_tree().current_scene
	return {
		"status": "playing",
		"player": Rect2(game.thread_sum, game.pool_sum, 1, 1),
		"vx": game.load_sum,
		"vy": game.save_sum,
	}
