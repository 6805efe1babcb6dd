## Prints the value that the running game has for each parameter that it should have. A leap
## that is too low is a script error.
extends Node

const NOT_THE_GAMES = 1

var buttons := {"jump": "ui_accept"}
var hero: Node2D
var ticks := 0
var status := "playing"


func started() -> void:
	var level := get_tree().current_scene
	hero = level.get_node("Hero")
	var space := hero.get_world_2d().space
	var down: Vector2 = PhysicsServer2D.area_get_param(space, PhysicsServer2D.AREA_PARAM_GRAVITY_VECTOR)
	var values := {
		"tuning.PLAIN": Tuning.DERIVED - Tuning.SECOND,
		"TYPED": Actor.FOLDED - 1,
		"KICK.x": Tuning.KICK.x,
		"KICK.y": Tuning.KICK.y,
		"CELL.x": Tuning.CELL.x,
		"CELL.y": Tuning.CELL.y,
		"HALF_KNOWN.y": Tuning.HALF_KNOWN.y,
		"TABLE.jump.speed": Tuning.TABLE.jump.speed,
		"TABLE.lives": Tuning.TABLE.lives,
		"PRODUCT.factor": Tuning.PRODUCT / Tuning.TYPED,
		"DEPTH": Tuning.Inner.DEPTH,
		"tuning.Inner.PLAIN": Tuning.Inner.PLAIN,
		"weight": Tuning.Inner.new().weight,
		"IN_A_FUNCTION": Tuning.local(),
		"Actor.SPEED": hero.SPEED,
		"bat.SPEED": level.get_node("Cave/Bat").SPEED,
		"twin/bat.SPEED": load("res://twin/bat.gd").SPEED,
		"DEFAULT_GRIP": hero.grip,
		"run": hero.run_when_ready,
		"reach.x": hero.reach.x,
		"reach.y": hero.reach.y,
		"armour": hero.stats.armour,
		"luck": hero.stats.luck,
		"flap@bat": load("res://bat.tscn").instantiate().flap,
		"flap@level/Cave/Big_bat": level.get_node("Cave/Big bat").flap,
		"BUILT_IN": level.BUILT_IN if level.QUOTE == 'a " # b' else 0,
		"tint": level.tint,
		"pace": level.get_node("Mover").pace,
		"WINDOWS": load("res://windows.gd").WINDOWS,
		"MARKED": load("res://windows.gd").MARKED,
		"physics/common/physics_ticks_per_second": Engine.physics_ticks_per_second,
		"physics/2d/default_gravity": PhysicsServer2D.area_get_param(space, PhysicsServer2D.AREA_PARAM_GRAVITY),
		"physics/2d/default_gravity_vector.x": down.x,
		"physics/2d/default_gravity_vector.y": down.y,
		"physics/2d/default_linear_damp": PhysicsServer2D.area_get_param(space, PhysicsServer2D.AREA_PARAM_LINEAR_DAMP),
		"physics/2d/default_angular_damp": PhysicsServer2D.area_get_param(space, PhysicsServer2D.AREA_PARAM_ANGULAR_DAMP),
	}
	for key in "INFERRED TRUNCATED SUM HALF ANGLE FLAG FIRST SECOND LINES JOINED HÖHE shared drag".split(" "):
		values[key] = Tuning.get(key)
	for key in "mass slide leap unset can_dash facing stored late".split(" "):
		values[key] = hero.get(key)
	for key in values:
		print("has %s %s %.6f" % [key, type_string(typeof(values[key])), float(values[key])])
	assert(hero.gravity == values["physics/2d/default_gravity"])


func tick(held: Dictionary) -> void:
	ticks += 1
	if ticks == 2:
		hero.take_off()
		status = "won" if held.jump else "dead"


func key() -> int:
	return ticks


func observe() -> Dictionary:
	return {"status": status, "player": Rect2(8 * ticks, 0, 8, 8), "grounded": true}
