class_name Door
extends Area2D

signal opened

var is_open := false

@onready var _sprite: Sprite2D = $Sprite


func _on_body_entered(player: Player) -> void:
	if player.has_key and not is_open:
		is_open = true
		_sprite.frame = 1
		player.set_physics_process(false)
		opened.emit()
