extends Node2D
## Keeps threads, pooled tasks, a background load and a save file in flight across frames. Each has
## a sum that depends on the buttons, and on the frame in which each piece of its work ended.

const SAVE := "user://progress.sav"

var thread_sum := 0
var pool_sum := 0
var load_sum := 0
var save_sum := 0

var _frame := 0
var _held := 0
var _lock := Mutex.new()
var _wake := Semaphore.new()
var _inbox: Array[int] = []
var _servant := Thread.new()
var _errand: Thread
var _task := -1
var _group := -1
var _loading := ""
var _room: Node2D
var _journal := FileAccess.open("user://journal.log", FileAccess.WRITE_READ)


static func mix(sum: int, value: int) -> int:
	return (sum * 31 + value) % 99991 + 1


func _ready() -> void:
	_servant.start(_serve)


func _physics_process(_delta: float) -> void:
	_frame += 1
	_held = int(Input.is_action_pressed("ui_left")) + 2 * int(Input.is_action_pressed("ui_right"))
	_use_threads()
	_use_pool()
	_use_loader()
	_use_files()


func _serve() -> void:
	while true:
		_wake.wait()
		_lock.lock()
		var held: int = _inbox.pop_front()
		_lock.unlock()
		OS.delay_msec(10 * held + randi() % 10)
		thread_sum = mix(thread_sum, held + Time.get_ticks_msec())


func _dawdle(held: int) -> int:
	OS.delay_msec(30 + 20 * held)
	return _frame


func _use_threads() -> void:
	if _held:
		_lock.lock()
		_inbox.append(_held)
		_lock.unlock()
		_wake.post()
	if _errand and not _errand.is_alive():
		thread_sum = mix(thread_sum, _errand.wait_to_finish())
		_errand = null
	if not _errand and _held == 1:
		_errand = Thread.new()
		_errand.start(_dawdle.bind(_held))


func _work(held: int) -> void:
	var ended := _dawdle(held)
	pool_sum = mix(pool_sum, ended)


func _use_pool() -> void:
	if _task >= 0 and WorkerThreadPool.is_task_completed(_task):
		WorkerThreadPool.wait_for_task_completion(_task)
		_task = -1
	if _group >= 0 and WorkerThreadPool.is_group_task_completed(_group):
		WorkerThreadPool.wait_for_group_task_completion(_group)
		_group = -1
	if _task < 0 and _held == 2:
		_task = WorkerThreadPool.add_task(_work.bind(_held))
	if _group < 0 and _held == 3:
		_group = WorkerThreadPool.add_group_task(_work, 3, -1, true)


func _use_loader() -> void:
	if not _loading and _held:
		_loading = "res://room%d.tscn" % (_held % 2)
		ResourceLoader.load_threaded_request(_loading, "", _held == 3)
	elif _loading:
		if ResourceLoader.load_threaded_get_status(_loading) == ResourceLoader.THREAD_LOAD_LOADED:
			if _room:
				_room.queue_free()
			_room = ResourceLoader.load_threaded_get(_loading).instantiate()
			add_child(_room)
			_loading = ""
	if _room:
		load_sum = mix(load_sum, int(_room.position.x + _room.position.y))


func _use_files() -> void:
	_journal.store_8(_held)
	var saved := FileAccess.get_file_as_string(SAVE) if FileAccess.file_exists(SAVE) else ""
	if saved:
		save_sum = mix(save_sum, saved.hash() + _journal.get_length())
	if _held == 3 and saved.length() > 20:
		DirAccess.remove_absolute(SAVE)
	elif _held:
		FileAccess.open(SAVE, FileAccess.WRITE).store_string(saved + str(_held))
