extends Node

func never_finished(:
	const = [
