class_name Level
extends Node2D

## Seconds between the end of a try and what follows it.
const PAUSE := 0.6

@export_file("*.tscn") var next_level: String

@onready var player: Player = $Player
@onready var key: Area2D = $Key
@onready var door: Door = $Door
@onready var _tiles: TileMapLayer = $Tiles


func _ready() -> void:
	player.confine(Rect2(Vector2.ZERO, _tiles.get_used_rect().end * _tiles.tile_set.tile_size))
	player.fell.connect(_go_to.bind(scene_file_path))
	door.opened.connect(_go_to.bind(next_level))


func _go_to(scene: String) -> void:
	await get_tree().create_timer(PAUSE).timeout
	get_tree().change_scene_to_file(scene)
