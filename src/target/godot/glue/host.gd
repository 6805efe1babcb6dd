extends RefCounted
## The way to the library that Foothold has preloaded into Godot. See engine/tell.h.

const LEAST_SIMILARITY: float = 0.45


static func tell(
	verb: String, numbers: PackedFloat64Array = PackedFloat64Array(), words: String = ""
) -> String:
	var digits: String = numbers.to_byte_array().hex_encode()
	return OS.get_environment("foothold:" + verb + ":" + digits + ":" + words)


static func ask(question: String) -> String:
	return tell("ask", PackedFloat64Array(), question)


## Ends the process: the game cannot be checked.
static func refuse(why: String) -> void:
	tell("refuse", PackedFloat64Array(), why)


## The same, for a mistake in the adapter.
static func refuse_adapter(why: String) -> void:
	refuse(ask("source") + ": " + why)


## The end of a refusal that names the nearest of `names`, or "" if none is near.
static func did_you_mean(typed: String, names: Array) -> String:
	var nearest: String = ""
	var best: float = LEAST_SIMILARITY
	for name: String in names:
		var similarity: float = name.to_lower().similarity(typed.to_lower())
		if similarity > best:
			best = similarity
			nearest = name
	return '; did you mean "%s"?' % nearest if nearest else ""
