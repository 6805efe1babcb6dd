extends Node2D


func _physics_process(_delta: float) -> void:
	if Input.is_action_pressed("ui_right"):
		position.x += 8
