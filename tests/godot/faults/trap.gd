## Ways for a game to go wrong, or only to seem to, once the hero has gone a little to the right.
extends RefCounted

signal rang

var nothing: Node


func null_access() -> void:
	nothing.name = "gone"


func index() -> void:
	var few := [1]
	print(few[few.size()])


func asserted() -> void:
	assert(nothing != null, "there is nothing")


func in_signal() -> void:
	rang.connect(index)
	rang.emit()


func in_coroutine() -> void:
	await Engine.get_main_loop().physics_frame
	null_access()


func in_thread() -> void:
	var thread := Thread.new()
	thread.start(index)
	thread.wait_to_finish()


func complains() -> void:
	push_error("only an error in the log")
	push_warning("only a warning")
	printerr("only words")


func quits() -> void:
	Engine.get_main_loop().quit()


func loops() -> void:
	while nothing == null:
		pass


func screenshot() -> void:
	(Engine.get_main_loop() as SceneTree).root.get_texture().get_image().flip_y()
