## Plays a saved route of the example with nothing of Foothold's, and prints how it ends:
##
##     godot --headless --fixed-fps 60 --path examples/godot -s replay.gd -- ROUTE
extends SceneTree

const ACTIONS := {"left": "move_left", "right": "move_right", "jump": "jump"}

## The buttons that are held on each tick.
var ticks: Array[PackedStringArray] = []
var played := 0


func _initialize() -> void:
	for line in FileAccess.get_file_as_string(OS.get_cmdline_user_args()[0]).split("\n", false):
		var words := line.get_slice("@", 0).split(" ", false)
		if words[0] == "level":
			var level: Node = load("res://" + words[1]).instantiate()
			root.add_child(level)
			current_scene = level
		elif words[0].is_valid_int():
			for i in words[0].to_int():
				ticks.append(words.slice(1))
	_hold(ticks[0])


## Comes after the frame's physics step.
func _process(_delta: float) -> bool:
	played += 1
	var won: bool = current_scene.door.is_open
	if won or played == ticks.size():
		print("end %s %d" % ["won" if won else "playing", played])
		return true
	_hold(ticks[played])
	return false


func _hold(buttons: PackedStringArray) -> void:
	for button: String in ACTIONS:
		if (button in buttons) != Input.is_action_pressed(ACTIONS[button]):
			var event := InputEventAction.new()
			event.action = ACTIONS[button]
			event.pressed = button in buttons
			Input.parse_input_event(event)
	Input.flush_buffered_events()
