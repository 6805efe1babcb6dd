extends RefCounted
## Tells each VisibleOnScreenNotifier2D and Enabler2D when it is on screen. That is the renderer's
## work, so headless, enemies would never wake and nothing would ever leave the screen. It is done
## here in a window too, so that both play alike.

const ON_SCREEN: StringName = &"foothold_on_screen"
const ASKS: String = "is_on_screen()"
const PROCESS_MODES: Array[Node.ProcessMode] = [
	Node.PROCESS_MODE_INHERIT, Node.PROCESS_MODE_ALWAYS, Node.PROCESS_MODE_WHEN_PAUSED
]

var _notifiers: Array[VisibleOnScreenNotifier2D] = []


## Before any of the project's scripts has loaded.
func _init(tree: SceneTree) -> void:
	tree.node_added.connect(_add)
	tree.node_removed.connect(_remove)
	_redirect_questions()


## At the end of a frame.
func update() -> void:
	if _notifiers.is_empty():
		return
	# A handler may add or free any of them.
	for each: Variant in _notifiers.duplicate():
		if not is_instance_valid(each) or not each.is_inside_tree():
			continue
		var notifier: VisibleOnScreenNotifier2D = each
		var box: Rect2 = notifier.get_global_transform_with_canvas() * notifier.rect
		var shown: bool = (
			notifier.get_viewport_rect().intersects(box, true) and notifier.is_visible_in_tree()
		)
		if shown != notifier.has_meta(ON_SCREEN):
			_change(notifier, shown)


func _add(node: Node) -> void:
	if node is VisibleOnScreenNotifier2D:
		RenderingServer.canvas_item_set_visibility_notifier(
			node.get_canvas_item(), false, Rect2(), Callable(), Callable()
		)
		_notifiers.append(node)


func _remove(node: Node) -> void:
	if node is VisibleOnScreenNotifier2D:
		node.set_meta(ON_SCREEN, null)
		_notifiers.erase(node)


static func _change(notifier: VisibleOnScreenNotifier2D, shown: bool) -> void:
	var enabler: VisibleOnScreenEnabler2D = notifier as VisibleOnScreenEnabler2D
	var enabled: Node = enabler.get_node_or_null(enabler.enable_node_path) if enabler else null
	var mode: Node.ProcessMode = Node.PROCESS_MODE_DISABLED
	if shown:
		mode = PROCESS_MODES[enabler.enable_mode if enabler else 0]
		notifier.set_meta(ON_SCREEN, true)
		notifier.screen_entered.emit()
	else:
		notifier.remove_meta(ON_SCREEN)
		notifier.screen_exited.emit()
	if is_instance_valid(enabled):
		enabled.process_mode = mode


## No script can set what `is_on_screen` returns, so its callers are made to ask for our mark. Not
## if the project has a function of that name, whose callers could not be told apart.
static func _redirect_questions() -> void:
	var askers: Dictionary = {}
	var folders: Array[String] = ["res://"]
	while folders:
		var folder: String = folders.pop_back()
		for inner: String in DirAccess.get_directories_at(folder):
			folders.append(folder.path_join(inner))
		for file: String in DirAccess.get_files_at(folder):
			if not file.ends_with(".gd"):
				continue
			var source: String = FileAccess.get_file_as_string(folder.path_join(file))
			if source.contains("func is_on_screen("):
				return
			if source.contains(ASKS):
				askers[folder.path_join(file)] = source
	for path: String in askers:
		var changed: String = askers[path].replace(ASKS, 'has_meta(&"%s")' % ON_SCREEN)
		FileAccess.open(path, FileAccess.WRITE).store_string(changed)
