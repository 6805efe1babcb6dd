extends Area2D


func _on_body_entered(player: Player) -> void:
	player.has_key = true
	hide()
