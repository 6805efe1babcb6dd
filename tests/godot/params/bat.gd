extends Node2D

const SPEED = 20.0

@export var flap := 1.0
