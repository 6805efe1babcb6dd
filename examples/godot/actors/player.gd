class_name Player
extends CharacterBody2D

signal fell

const RUN_SPEED := 210.0
const JUMP_SPEED := 520.0
## What is left of the jump's speed when the button is let go early.
const JUMP_CUT := 0.5
## How long after running off a ledge a jump still counts, in seconds.
const COYOTE_TIME := 0.08
## The least y of the player's head, so that a jump stays on the screen.
const CEILING := 0.0
const SIZE := Vector2(20, 28)

var has_key := false
var has_fallen := false

var _limits: Rect2
var _coyote := 0.0

@onready var _sprite: Sprite2D = $Sprite
@onready var _camera: Camera2D = $Camera


func _physics_process(delta: float) -> void:
	_coyote = COYOTE_TIME if is_on_floor() else maxf(_coyote - delta, 0)
	velocity += get_gravity() * delta
	velocity.x = Input.get_axis("move_left", "move_right") * RUN_SPEED
	if Input.is_action_just_pressed("jump") and _coyote > 0:
		velocity.y = -JUMP_SPEED
		_coyote = 0
	elif Input.is_action_just_released("jump") and velocity.y < 0:
		velocity.y *= JUMP_CUT
	if velocity.x != 0:
		_sprite.flip_h = velocity.x < 0
	move_and_slide()

	# The origin is between the feet.
	position.x = clampf(position.x, _limits.position.x + SIZE.x / 2, _limits.end.x - SIZE.x / 2)
	if position.y - SIZE.y < CEILING:
		position.y = CEILING + SIZE.y
		velocity.y = maxf(velocity.y, 0)
	if position.y - SIZE.y > _limits.end.y:
		has_fallen = true
		set_physics_process(false)
		fell.emit()


## Keeps the player and the camera inside the level. Below it is a fall.
func confine(limits: Rect2) -> void:
	_limits = limits
	_camera.limit_left = int(limits.position.x)
	_camera.limit_top = int(limits.position.y)
	_camera.limit_right = int(limits.end.x)
	_camera.limit_bottom = int(limits.end.y)
