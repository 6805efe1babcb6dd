extends Node
## Each level asks something else of the system on its third tick, and can be won only if the
## answer is right.

var buttons := {"right": "ui_right"}
var levels := ["plain", "network", "program", "cores", "argument", "screen"]

var _level := ""
var _ticks := 0
var _is_right := false


func start(level: String, _seed: int) -> void:
	_level = level


func _physics_process(_delta: float) -> void:
	if not _level:
		return
	_ticks += 1
	if _ticks != 3:
		return
	match _level:
		"plain":
			_is_right = true
		"network":
			_is_right = _is_offline()
		"program":
			OS.execute("touch", [OS.get_environment("MARK")], [])
		"screen":
			_is_right = await _sees_the_screen()
		"cores":
			_is_right = OS.get_processor_count() == 2
		"argument":
			_is_right = OS.get_cmdline_user_args() == PackedStringArray(["at=argument", "a b"])


func observe() -> Dictionary:
	var at: Vector2 = get_tree().current_scene.position
	var status := "playing" if at.x < 64 else "won" if _is_right else "dead"
	return {"status": status, "player": Rect2(at, Vector2(8, 8))}


func _sees_the_screen() -> bool:
	var sleeper: Node2D = load("res://sleeper.gd").new()
	get_tree().root.add_child(sleeper)
	var seen := []
	for x in [5000, 100, 5000, 5000]:
		sleeper.position.x = x
		await RenderingServer.frame_post_draw
		seen.append(sleeper.is_seen())
	return (
		seen == [false, true, false, false]
		and sleeper.steps == 1
		and sleeper.told == ["entered", "exited"]
	)


func _is_offline() -> bool:
	var port := OS.get_environment("PORT").to_int()
	var packets := PacketPeerUDP.new()
	packets.set_dest_address("127.0.0.1", port)
	var server := TCPServer.new()
	server.listen(port, "127.0.0.1")
	return (
		StreamPeerTCP.new().connect_to_host("127.0.0.1", port) != OK
		and packets.put_packet(PackedByteArray([1])) != OK
		and not server.is_connection_available()
	)
