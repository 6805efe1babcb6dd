extends Node2D
## Lies off screen, and sleeps until it is on.

var steps := 0
var told := []

@onready var enabler := VisibleOnScreenEnabler2D.new()


func _ready() -> void:
	position = Vector2(5000, 100)
	enabler.screen_entered.connect(told.append.bind("entered"))
	enabler.screen_exited.connect(told.append.bind("exited"))
	add_child(enabler)


func _physics_process(_delta: float) -> void:
	steps += 1


func is_seen() -> bool:
	return enabler.is_on_screen()
