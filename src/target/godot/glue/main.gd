extends SceneTree
## Godot's main loop under Foothold. It starts a level as the editor's "Run Current Scene" does, and
## at the end of each frame tells the host what the adapter sees, and does as the host commands.

const Adapter: GDScript = preload("adapter.gd")
const Buttons: GDScript = preload("buttons.gd")
const Helpers: GDScript = preload("helpers.gd")
const Host: GDScript = preload("host.gd")
const Screen: GDScript = preload("screen.gd")
const View: GDScript = preload("view.gd")

const MAIN_LEVEL: String = "game"

var _level: String = Host.ask("level")
var _adapter: Node
var _buttons: Buttons
var _view: View = View.new()
var _helpers: Helpers = Helpers.new(self, _view)
var _screen: Screen
var _window: RefCounted  # for `foothold play`, or null
var _links_before_started: Array[Dictionary] = []
var _is_restarting: bool = false
var _is_playing: bool = false
var _has_tick: bool = false
## Why the level has not begun, should it never.
var _waits_for: String = "`start` awaits something that does not happen"


## Runs before any of the project's own scripts has loaded.
func _init() -> void:
	if not Host.ask("adapter"):
		# The library is not here, which the checker will say.
		OS.kill(OS.get_process_id())
	Engine.print_error_messages = true
	seed(Host.ask("seed").hash())
	var changes: Dictionary = {}
	for line: String in Host.ask("changes").split("\n", false):
		changes[line.get_slice("=", 0)] = line.get_slice("=", 1).to_float()
	if changes:
		_load_own("params.gd").new().apply(self, changes)
	_screen = Screen.new(self)
	Host.tell("rate", [Engine.physics_ticks_per_second])


## The autoloads have joined the root, and nothing is ready yet.
func _initialize() -> void:
	if DisplayServer.get_name() == "headless":
		root.tree_entered.connect(_size_window)
		# With nothing to draw, Godot would sleep after each frame.
		OS.low_processor_usage_mode_sleep_usec = 0
		# It keeps to the first display's rate for up to 64 frames after a change to another.
		OS.delta_smoothing = false
	_adapter = _make_adapter()
	root.add_child(_adapter)
	var path: String = _first_scene()
	if path:
		var scene: Node = _load_scene(path).instantiate()
		root.add_child(scene)
		current_scene = scene
	root.ready.connect(_begin)
	root.ready.connect(_shut_window)


## Older headless builds never empty the buffer of events by themselves.
func _physics_process(_delta: float) -> bool:
	if _window:
		_window.begin_frame()
	Input.flush_buffered_events()
	return false


## A call that a timer defers comes after all else in the frame, even the deletion of nodes.
func _process(_delta: float) -> bool:
	Input.flush_buffered_events()
	create_timer(0.0, true, false, true).timeout.connect(_end_frame, CONNECT_DEFERRED)
	return false


func _finalize() -> void:
	Host.tell("threw", PackedFloat64Array(), "quit")


## On entering the tree, the root takes the size of the window, and headless there is none.
func _size_window() -> void:
	root.size = Vector2i(
		ProjectSettings.get_setting("display/window/size/viewport_width"),
		ProjectSettings.get_setting("display/window/size/viewport_height")
	)


func _load_own(file: String) -> GDScript:
	return load(get_script().resource_path.get_base_dir().path_join(file))


func _make_adapter() -> Node:
	var adapter: Node = Adapter.make(Host.ask("adapter"))
	adapter.name = "FootholdAdapter"
	adapter.process_mode = Node.PROCESS_MODE_ALWAYS
	adapter.set("foothold", _helpers)
	return adapter


## An adapter with its own `start` begins at the main scene, as a player does.
func _first_scene() -> String:
	var main: String = ProjectSettings.get_setting("application/run/main_scene", "")
	if not _level or _adapter.has_method("start"):
		return main
	if _level == MAIN_LEVEL:
		if not main:
			Host.refuse("the project has no main scene; list the levels' scenes in foothold.ini")
		return main
	var from_config: String = OS.get_environment("FOOTHOLD_GODOT_FOLDER").path_join(_level)
	for path: String in [_level, "res://" + _level, ("res://" + from_config).simplify_path()]:
		if path.contains("://") and ResourceLoader.exists(path):
			return path
	var hint: String = Host.did_you_mean(_level.trim_prefix("res://"), _scenes_in("res://"))
	if not hint:
		hint = "; name a level by its .tscn file, or give the adapter a `start`"
	Host.refuse('there is no scene "%s"%s' % [_level, hint])
	return ""


func _scenes_in(folder: String) -> Array:
	var scenes: Array = []
	for file: String in DirAccess.get_files_at(folder):
		if file.ends_with("scn"):
			scenes.append(folder.path_join(file).trim_prefix("res://"))
	for inner: String in DirAccess.get_directories_at(folder):
		scenes.append_array(_scenes_in(folder.path_join(inner)))
	return scenes


func _load_scene(path: String) -> PackedScene:
	var scene: PackedScene = load(path) as PackedScene
	if not scene:
		Host.refuse("Godot could not load the scene " + path)
	return scene


func _describe() -> void:
	var title: Variant = _adapter.get("game_name")
	var hz: int = Engine.physics_ticks_per_second
	Host.tell("rate", [hz])
	var has_targets: int = int(_adapter.has_method("targets"))
	var y_up: int = 1 if _adapter.get("y_up") else 0
	Host.tell(
		"game",
		[hz, y_up, int(_adapter.has_method("key")), 1, 1, 0, 0, 0, has_targets],
		str(title) if title else ProjectSettings.get_setting("application/config/name", "")
	)
	for name: String in _buttons.names:
		Host.tell("button", PackedFloat64Array(), name)
	if _level:
		return
	for level: Variant in Adapter.levels_of(_adapter):
		Host.tell("level", PackedFloat64Array(), str(level))
	for param: Array in _load_own("params.gd").new().list():
		Host.tell("param", [param[1], param[2]], param[0])


## Everything is ready, and no frame has run. So the first tick can be the scene's first.
func _begin() -> void:
	_buttons = Buttons.new(_adapter.get("buttons"))
	_helpers._use(_buttons)
	if Host.ask("window"):
		_window = _load_own("window.gd").new(root, _buttons.controls)
	_has_tick = _adapter.has_method("tick")
	_describe()
	Host.tell("loaded")
	if _adapter.has_method("start"):
		await _helpers.stepped
		await _adapter.call("start", _level, Host.ask("seed").to_int())
		await _helpers.stepped
	_helpers._note_scene()
	_links_before_started = _adapter.get_incoming_connections()
	_waits_for = "`started` awaits something that does not happen"
	if _adapter.has_method("started"):
		await _adapter.call("started")
	_waits_for = "observe().player is still null; see how the adapter finds the player"
	while not View.has_player(_adapter.call("observe")):
		await _helpers.stepped
	_is_playing = true
	_serve()


func _end_frame() -> void:
	# A game that silenced Godot would hide its errors from the host.
	Engine.print_error_messages = true
	_screen.update()
	if not _window:
		# A game may wait for these, and headless they never come.
		RenderingServer.frame_pre_draw.emit()
		RenderingServer.frame_post_draw.emit()
	if _is_playing:
		_helpers.stepped.emit()
		_serve()
	else:
		Host.tell("wait", PackedFloat64Array(), _waits_for)
		_helpers.stepped.emit()
	_shut_window()


func _shut_window() -> void:
	if _window:
		_window.end_frame()


## A frame follows a death only under `respawns`. If the level's scene is then loaded again, the
## player stays dead until the adapter has found its nodes in the new one.
func _observe() -> Variant:
	if _view.is_dead and _helpers.next_scene and _helpers.next_scene == _helpers.level_scene:
		_restart_adapter()
	if _is_restarting or (_view.is_dead and _helpers.level_scene and not current_scene):
		return {"status": "dead"}
	return _adapter.call("observe")


func _restart_adapter() -> void:
	_helpers._note_scene()
	_is_restarting = true
	# Godot takes it as an error if `started` connects to an autoload's signal a second time.
	for link: Dictionary in _adapter.get_incoming_connections():
		if not _links_before_started.has(link):
			link["signal"].disconnect(link["callable"])
	if _adapter.has_method("started"):
		await _adapter.call("started")
	_is_restarting = false


## Returns when the host wants another frame.
func _serve() -> void:
	var seen: Variant = _observe()
	var command: PackedStringArray = _view.tell(seen).split(" ")
	while command[0] == "show":
		command = _window.show(command[1].to_int() / 1e6, " ".join(command.slice(2))).split(" ")
	while command[0] == "key" or command[0] == "draw" or command[0] == "list":
		if command[0] == "key":
			var key: String = View.facts(_adapter.call("key"), "key()")
			command = Host.tell("key", PackedFloat64Array(), key).split(" ")
		elif command[0] == "list":
			command = View.tell_targets(_adapter.call("targets"), current_scene).split(" ")
		else:
			_draw(command[1] == "1")
			command = _view.tell(seen).split(" ")
	for i: int in range(1, command.size()):
		if not _has_tick or command[0] == "frame":
			_buttons.hold(command[i].to_int())
		else:
			_adapter.call("tick", _buttons.by_name(command[i].to_int()))


func _draw(whole_level: bool) -> void:
	if not whole_level and _adapter.has_method("camera"):
		var shown: Rect2 = View.box(_adapter.call("camera"), "camera()")
		var backdrop: int = RenderingServer.get_default_clear_color().to_rgba32()
		Host.tell(
			"shapes",
			[0, backdrop, shown.position.x, shown.position.y, shown.size.x, shown.size.y, 0, 0]
		)
	Host.tell("shapes", _load_own("picture.gd").draw(self, whole_level, _view.player))
