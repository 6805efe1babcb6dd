## A level is the name of a way for the hero to behave; see hero.gd.
extends Node

var buttons := {"right": "ui_right", "jump": "ui_accept"}
var hero: CharacterBody2D


func start(level: String, _seed: int) -> void:
	hero = get_tree().current_scene.get_node("Hero")
	hero.set_script(load("res://hero.gd"))
	hero.begin(level.split("+"))


func observe() -> Dictionary:
	return {
		"status": "won" if hero.position.x > hero.goal else "playing",
		"player": hero,
		"mode": hero.shots,
		"resource": hero.watched.position.x,
	}


func key() -> Array:
	return [hero.position, hero.velocity, hero.is_sprung, Input.is_action_pressed("ui_accept")]
