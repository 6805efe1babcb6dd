extends Node
## Walks along a line. Its other coordinate is a hash of all that it has sensed, so two runs are in
## the same place only if the game could not tell them apart.

const FAR := 30
const TRIPS := 0

## Then it can only be walked in a window.
@export var needs_window := false

var x := 0
var history := 0
var dice := RandomNumberGenerator.new()


func _ready() -> void:
	dice.randomize()
	for path: String in ["user://witness.save", "res://witness.save"]:
		sense(FileAccess.file_exists(path))
		FileAccess.open(path, FileAccess.WRITE).store_8(1)


func sense(what: Variant) -> void:
	history = hash([history, what]) % 99991


func sense_input() -> void:
	for action: String in ["go", "no_button", "ui_accept"]:
		sense(Input.is_action_pressed(action))
		sense([Input.is_action_just_pressed(action), Input.is_action_just_released(action)])
	for key: Key in [KEY_A, KEY_D, KEY_Q]:
		sense([Input.is_key_pressed(key), Input.is_physical_key_pressed(key)])
	sense(Input.get_mouse_button_mask())


func _input(event: InputEvent) -> void:
	sense(event.as_text())


func _process(delta: float) -> void:
	sense_input()
	sense(delta)


func _physics_process(_delta: float) -> void:
	sense_input()
	sense([randi(), dice.randi(), Time.get_ticks_usec(), Time.get_unix_time_from_system()])
	if not needs_window or DisplayServer.get_name() != "headless":
		x += int(Input.is_action_pressed("go")) - int(Input.is_key_pressed(KEY_A))
	if TRIPS and Input.is_key_pressed(KEY_X):
		var nobody: Variant = null
		nobody.trip()
