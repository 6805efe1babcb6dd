extends Node

const SPEED = 30.0
