extends Resource

@export var armour := 1
@export var luck := 0.5
