class_name Actor
extends Node2D

const SPEED = 10.0
const FOLDED = preload("tuning.gd").TYPED + 1

@export var mass := 1.0


func heal() -> void:
	Tuning.health = 100
