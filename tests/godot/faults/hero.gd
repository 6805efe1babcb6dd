## Godot's template for a platformer's body, with the sound and unsound habits that a level names.
extends CharacterBody2D

const SPEED = 300.0
const JUMP_VELOCITY = -400.0

var habits: PackedStringArray
var goal := 1800.0
var shots := 0
var watched := Node2D.new()
var wants_jump := false
var trap: RefCounted = preload("trap.gd").new()
var is_sprung := false


func begin(chosen: PackedStringArray) -> void:
	habits = chosen
	get_parent().add_child(watched)
	set_process(true)
	set_physics_process(true)
	set_process_unhandled_input(true)
	if "short" in habits or trap.has_method(habits[0]):
		goal = 30
	if "interpolated" in habits:
		get_tree().set("physics_interpolation", true)
	if "max_fps30" in habits:
		Engine.max_fps = 30
	if "timer" in habits:
		var timer := Timer.new()
		timer.wait_time = 0.5
		timer.timeout.connect(func(): watched.position.x += 10)
		add_child(timer)
		timer.start()
	if "tween_floor" in habits:
		var moved := platform()
		var tween := create_tween().set_loops()
		tween.tween_property(moved, "position:x", 100.0, 1.0)
		tween.tween_property(moved, "position:x", 0.0, 1.0)
	if "animation" in habits or "animation_physics" in habits:
		var animation := Animation.new()
		animation.length = 2
		animation.loop_mode = Animation.LOOP_LINEAR
		animation.add_track(Animation.TYPE_VALUE)
		animation.track_set_path(0, ".:position")
		animation.track_insert_key(0, 0, Vector2.ZERO)
		animation.track_insert_key(0, 1, Vector2(100, -30))
		var library := AnimationLibrary.new()
		library.add_animation("move", animation)
		var player := AnimationPlayer.new()
		player.add_animation_library("", library)
		if "animation_physics" in habits:
			player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
		platform().add_child(player)
		player.play("move")


func platform() -> Node2D:
	var floor_body: Node2D = get_node("../Floor")
	var body := AnimatableBody2D.new()
	get_parent().add_child(body)
	floor_body.get_node("Shape").reparent(body)
	return body


func _physics_process(delta: float) -> void:
	move(delta)
	if position.x > 10 and not is_sprung and trap.has_method(habits[0]):
		is_sprung = true
		trap.call(habits[0])
	if "sticks" in habits and position.y < -40:
		set_physics_process(false)
	if "doubled" in habits and wants_jump:
		shots += 1


func move(delta: float) -> void:
	if not is_on_floor():
		velocity.y += 980 * delta
	var jumps := Input.is_action_just_pressed("ui_accept")
	if "lost" in habits or "unhandled" in habits:
		jumps = wants_jump
		wants_jump = false
	if jumps and is_on_floor() and "doubled" not in habits:
		velocity.y = JUMP_VELOCITY
	var direction := Input.get_axis("ui_left", "ui_right")
	if "no_delta" in habits or "with_delta" in habits:
		direction = 0
	velocity.x = direction * SPEED if direction else move_toward(velocity.x, 0, SPEED)
	move_and_slide()


func _process(delta: float) -> void:
	var direction := Input.get_axis("ui_left", "ui_right")
	if "no_delta" in habits:
		position.x += direction * SPEED / 60
	if "with_delta" in habits:
		position.x += direction * SPEED * delta
	if "lost" in habits or "doubled" in habits:
		wants_jump = Input.is_action_just_pressed("ui_accept")
	if "just_process" in habits and Input.is_action_just_pressed("ui_accept"):
		shots += 1


func _unhandled_input(event: InputEvent) -> void:
	if "unhandled" in habits and event.is_action_pressed("ui_accept"):
		wants_jump = true
