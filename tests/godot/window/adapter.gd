extends Node

var buttons := {"go": "go", "back": KEY_A, "trip": KEY_X}
var levels := ["steady.tscn", "fickle.tscn"]


func observe() -> Dictionary:
	var witness: Node = get_tree().current_scene
	return {
		"status": "won" if witness.x >= witness.FAR else "dead" if witness.x < -20 else "playing",
		"player": Rect2(witness.x, witness.history, 1, 1),
	}
