extends RefCounted
## The game's own window, for `foothold play`. See target/window.h.
##
## Real input must never reach the game, which gets only the buttons of each tick, at the moment
## that it gets them headless: when Godot empties its buffer of events between two frames. Real
## input comes in just then too. So the game is shut at the end of each frame: its input map is
## emptied, its own waiting events are put aside, and nothing is passed on to it. A marker in the
## buffer says when the real events are through. They are taken back out of Input, the game is
## opened, and its own events follow.

const Host: GDScript = preload("host.gd")

const MARKER: StringName = &"foothold_marker"
const QUIET: StringName = &"foothold_quiet"  # the metadata of an event that only mends Input

var _root: Window
var _buttons: Array  # for each, an input action or a Key
var _title: String = ""

var _is_shut: bool = false
var _is_putting_aside: bool = false
var _markers_seen: int = 0
var _was_focused: bool = false
var _marker_was_early: bool = false
var _actions: Array = []  # while shut: [name, dead zone, events]
var _accumulates: bool = true  # the game's own choice

var _games_events: Array[InputEvent] = []  # put aside
var _games_keys: Dictionary = {}  # the events of the keys that it holds down
var _to_undo: Array[InputEvent] = []
var _to_report: Array = []  # real events, and the names of the window's own


## The root must be in the tree, or it would take the callbacks back.
func _init(root: Window, buttons: Array) -> void:
	_root = root
	_buttons = buttons
	RenderingServer.render_loop_enabled = false
	DisplayServer.window_set_input_event_callback(_on_input)
	DisplayServer.window_set_window_event_callback(_on_window_event)


func end_frame() -> void:
	_shut(true)
	DisplayServer.process_events()  # so that few are left to come after the marker
	_accumulates = Input.use_accumulated_input
	Input.use_accumulated_input = true
	_was_focused = DisplayServer.window_is_focused()
	_markers_seen = 0
	_send_marker()


## Godot reads pads after it has emptied the buffer, so their events are still there.
func begin_frame() -> void:
	if _marker_was_early:
		_send_marker_again()
		Input.flush_buffered_events()
	if Input.get_connected_joypads():
		_shut(false)
		_open_now()
	Input.use_accumulated_input = _accumulates


## Returns the next command.
func show(seconds: float, title: String) -> String:
	if title != _title:
		_title = title
		DisplayServer.window_set_title(title)
	RenderingServer.force_draw(true, seconds)
	_shut(true)
	DisplayServer.process_events()
	_open_now()
	for event: Variant in _to_report:
		if event is String:
			Host.tell("control", PackedFloat64Array(), event)
			continue
		var buttons: int = _buttons_of(event)
		var down: bool = buttons != 0 or event.is_pressed()
		Host.tell("control", [int(down), int(event.is_echo()), buttons], _name_of(event))
	_to_report.clear()
	return Host.tell("shown")


func _shut(buffer_is_games: bool) -> void:
	for action: StringName in InputMap.get_actions():
		_actions.append(
			[action, InputMap.action_get_deadzone(action), InputMap.action_get_events(action)]
		)
		InputMap.erase_action(action)
	# When the focus goes, Godot releases each action. It cannot now, and would complain of that.
	Engine.print_error_messages = false
	_is_shut = true
	_is_putting_aside = buffer_is_games
	Input.flush_buffered_events()
	_is_putting_aside = false


func _open() -> void:
	Engine.print_error_messages = true
	for action: Array in _actions:
		InputMap.add_action(action[0], action[1])
		for event: InputEvent in action[2]:
			InputMap.action_add_event(action[0], event)
	_actions.clear()
	_is_shut = false


func _open_now() -> void:
	_undo_input()
	Input.flush_buffered_events()
	_open()


func _send_marker() -> void:
	var marker: InputEventAction = InputEventAction.new()
	marker.action = MARKER
	Input.parse_input_event(marker)


func _send_marker_again() -> void:
	_marker_was_early = false
	_was_focused = DisplayServer.window_is_focused()
	_send_marker()


## Godot is emptying its buffer, so what is sent here comes after all that is in it.
func _on_marker() -> void:
	# It also does that as the focus goes, before it releases everything and takes more events.
	if _was_focused and not DisplayServer.window_is_focused():
		_marker_was_early = true
		return
	_markers_seen += 1
	if _markers_seen == 2:
		_undo_input()
	if _markers_seen <= 2:
		_send_marker()
		return
	_open()
	for event: InputEvent in _games_events:
		Input.parse_input_event(event.duplicate())
	_games_events.clear()


func _on_input(event: InputEvent) -> void:
	if event is InputEventAction and event.action == MARKER:
		_on_marker()
	elif not _is_shut:
		_pass_on(event)
	elif not event.has_meta(QUIET):
		if _is_putting_aside:
			_games_events.append(event)
		if _name_of(event):
			_to_undo.append(event)
			if not _is_putting_aside:
				_to_report.append(event)


func _pass_on(event: InputEvent) -> void:
	if event is InputEventKey:
		var key: Array = [event.keycode, event.physical_keycode]
		_games_keys.erase(key)
		if event.pressed:
			_games_keys[key] = event
	_root.window_input.emit(event)
	_root.push_input(event)


func _on_window_event(event: int) -> void:
	if event == DisplayServer.WINDOW_EVENT_CLOSE_REQUEST:
		_to_report.append("closed")
	elif event == DisplayServer.WINDOW_EVENT_FOCUS_OUT:
		_to_report.append("unfocused")
		if _marker_was_early:
			_send_marker_again()
	elif event == DisplayServer.WINDOW_EVENT_FOCUS_IN:
		_was_focused = true


## Leaves Input.is_key_pressed and its kin as the game's own events had them.
func _undo_input() -> void:
	for event: InputEvent in _to_undo:
		_send_quietly(event, false)
	for event: InputEvent in _games_keys.values():
		_send_quietly(event, true)
	_to_undo.clear()


func _send_quietly(like: InputEvent, pressed: bool) -> void:
	var event: InputEvent = like.duplicate()
	event.set_meta(QUIET, true)
	if event is InputEventJoypadMotion:
		event.axis_value = 0
	else:
		event.pressed = pressed
	if event is InputEventKey:
		event.echo = false
	Input.parse_input_event(event)


func _buttons_of(event: InputEvent) -> int:
	var mask := 0
	for i in _buttons.size():
		var button: Variant = _buttons[i]
		if button is int:
			var keys: Array = [event.keycode, event.physical_keycode] if event is InputEventKey else []
			if event.is_pressed() and button in keys:
				mask |= 1 << i
		elif InputMap.has_action(button) and event.is_action_pressed(button, true):
			mask |= 1 << i
	return mask


## Empty for an event that holds nothing down, such as a move of the mouse.
static func _name_of(event: InputEvent) -> String:
	if event is InputEventKey:
		var key: int = event.keycode if event.keycode else event.physical_keycode
		return char(key) if key > KEY_SPACE and key <= KEY_ASCIITILDE else OS.get_keycode_string(key)
	if event is InputEventMouseButton:
		return "mouse %d" % event.button_index
	if event is InputEventJoypadMotion:
		return "pad %d axis %d" % [event.device, event.axis]
	if event is InputEventJoypadButton:
		var names := {JOY_BUTTON_START: "pad start", JOY_BUTTON_BACK: "pad back"}
		return names.get(event.button_index, "pad %d button %d" % [event.device, event.button_index])
	return ""
