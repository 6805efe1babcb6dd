extends RefCounted
## An adapter's buttons, pressed as Godot's own input would press them.
##
## The events wait in Godot's buffer until the next frame begins. Sent at once, they would belong
## to the frame that is ending, and `is_action_just_pressed` would miss them in `_process`.

const Host: GDScript = preload("host.gd")

var names: Array[String] = []
## For each name, an input action or a Key.
var controls: Array = []
var held: int = 0


func _init(buttons: Variant) -> void:
	if not buttons is Dictionary or buttons.is_empty():
		Host.refuse_adapter('it needs `var buttons := {"jump": "an_input_action", ...}`')
	for name: Variant in buttons:
		check(buttons[name], 'the button "%s"' % name)
		names.append(str(name))
		controls.append(buttons[name])


static func check(control: Variant, what: String) -> void:
	if control is int:
		return
	if not (control is String or control is StringName):
		Host.refuse_adapter("%s must be an input action's name or a KEY_ constant" % what)
	if InputMap.has_action(control):
		return
	var hint: String = Host.did_you_mean(control, InputMap.get_actions())
	Host.refuse_adapter('%s is "%s", which is not in the Input Map%s' % [what, control, hint])


static func send(control: Variant, down: bool) -> void:
	var event: InputEvent
	if control is int:
		event = InputEventKey.new()
		event.keycode = control
		event.physical_keycode = control
		event.key_label = control
	else:
		event = InputEventAction.new()
		event.action = control
	event.pressed = down
	var accumulates: bool = Input.use_accumulated_input
	Input.use_accumulated_input = true
	Input.parse_input_event(event)
	Input.use_accumulated_input = accumulates


func hold(mask: int) -> void:
	var changed: int = held ^ mask
	held = mask
	if not changed:
		return
	for i: int in controls.size():
		if changed >> i & 1:
			send(controls[i], mask >> i & 1 == 1)


func by_name(mask: int) -> Dictionary:
	var down: Dictionary = {}
	for i: int in names.size():
		down[names[i]] = mask >> i & 1 == 1
	return down


func mask_of(down: Dictionary) -> int:
	var mask: int = 0
	for name: Variant in down:
		if not names.has(str(name)):
			Host.refuse_adapter('foothold.step was given "%s", which is not a button' % name)
		mask |= int(down[name]) << names.find(str(name))
	return mask
