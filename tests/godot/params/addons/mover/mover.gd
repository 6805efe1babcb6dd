extends Node

@export var pace := 3.0
