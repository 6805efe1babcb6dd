extends Actor

const DEFAULT_GRIP = 0.5

@export_group("Moving")
var slide = 7.0
@export var run := 300.0
@export_range(0, 1000, 1, "suffix:px") var leap: float = 100
@export
var unset: int
@export var reach := Vector2.ZERO
@export var can_dash := false
@export var grip := DEFAULT_GRIP
@export_enum("Left", "Right") var facing := 1
@export var stored: float = 2.0:
	set(value):
		var unlisted = 1
		_stored = value * unlisted
	get:
		return _stored
@export var thrown_away := 1.0
@export var stats: Resource
@export var title := "Hero"

var _stored := 2.0
var gravity = ProjectSettings.get_setting("physics/2d/default_gravity")
@onready var run_when_ready := run
@onready var late = 6


func _ready() -> void:
	thrown_away = 5.0


func take_off() -> void:
	assert(leap >= 100 and Tuning.PRODUCT >= 12)
