## A platform that swings between where it is placed and `travel` from there.
extends AnimatableBody2D

@export var travel := Vector2(128, 0)
## Seconds to go there and back.
@export var period := 3.0

var _time := 0.0

@onready var _home := position


func _physics_process(delta: float) -> void:
	_time = fmod(_time + delta, period)
	position = _home + travel * (1 - cos(TAU * _time / period)) / 2
