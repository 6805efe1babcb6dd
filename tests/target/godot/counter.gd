extends Node2D

const SPEED := 2.0

var ticks := 0


func _ready() -> void:
	assert(get_viewport_rect().size == Vector2(1152, 648), "the window has not its default size")


func _physics_process(_delta: float) -> void:
	ticks += 1
	if Input.is_key_pressed(KEY_R):
		position.x += SPEED
	if Input.is_key_pressed(KEY_S):
		print("hello")
	assert(not Input.is_key_pressed(KEY_C), "crash")
	while Input.is_key_pressed(KEY_H):
		pass
