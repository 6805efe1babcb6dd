extends Node

const NEVER_USED = 1
