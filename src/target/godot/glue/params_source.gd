## The text of a script or a scene, the places in it where values are written, and edits to those.
## Classes in the glue begin with Fh, since Godot refuses one that has the name of a game's own.
extends RefCounted

const MOST_DECIMALS: int = 17


class FhSource:
	var path: String
	var text: String
	## Where a built-in script is quoted in its scene. Null for a file.
	var quoted_at: FhSpan
	var _edits: Array[FhSpan] = []

	func _init(file: String, contents: String) -> void:
		path = file
		text = contents

	## Returns the file that now needs writing.
	func replace(span: FhSpan, replacement: String) -> FhSource:
		span.replacement = replacement
		if not _edits.has(span):
			_edits.append(span)
		if not quoted_at:
			return self
		var quoted: String = edited().replace("\\", "\\\\").replace('"', '\\"')
		return quoted_at.source.replace(quoted_at, quoted)

	func edited() -> String:
		_edits.sort_custom(func(a: FhSpan, b: FhSpan) -> bool: return a.from > b.from)
		var result: String = text
		for span: FhSpan in _edits:
			result = result.left(span.from) + span.replacement + result.substr(span.to)
		return result


## A stretch of a source, and the value that it stands for.
class FhSpan:
	var source: FhSource
	var from: int
	var to: int
	## A bool, an int, a float or a vector. Null if it is none of those, or depends on a name.
	var value: Variant
	## What must go before a value, where the source has none.
	var prefix: String
	var replacement: String

	func _init(within: FhSource, start: int, end: int, meaning: Variant = null) -> void:
		source = within
		from = start
		to = end
		value = meaning


## Puts `value` in place of `span`, and returns the file that now needs writing.
static func write(span: FhSpan, value: Variant) -> FhSource:
	var typed: Variant = value if span.value == null else type_convert(value, typeof(span.value))
	# A number keeps its type, unless that would round it.
	var spelt: String = literal(typed if type_convert(typed, typeof(value)) == value else value)
	# The lines below keep their numbers, for the stack of a crash.
	var lines: int = span.source.text.substr(span.from, span.to - span.from).count("\n")
	if lines:
		spelt = "(%s%s)" % [spelt, "\n".repeat(lines)]
	return span.source.replace(span, span.prefix + spelt)


## `value` as both GDScript and a text scene spell it.
static func literal(value: Variant) -> String:
	if value is float:
		var number: float = value
		return decimal(number, false)
	if not axes_of(value):
		return str(value)
	var parts: Array[String] = []
	for axis: String in axes_of(value):
		parts.append(literal(value[axis]))
	return "%s(%s)" % [type_string(typeof(value)), ", ".join(parts)]


## The fewest decimals that Godot reads as `number`; if `single`, once it is in a vector.
static func decimal(number: float, single: bool) -> String:
	var spelt: String = ""
	for decimals: int in range(1, MOST_DECIMALS + 1):
		spelt = "%.*f" % [decimals, number]
		var read: float = spelt.to_float()
		if number == (Vector2(read, 0).x if single else read):
			break
	return spelt


## "xy" or "xyz" for a vector, and otherwise nothing.
static func axes_of(value: Variant) -> String:
	match typeof(value):
		TYPE_VECTOR2, TYPE_VECTOR2I:
			return "xy"
		TYPE_VECTOR3, TYPE_VECTOR3I:
			return "xyz"
	return ""


## The res:// path that a reference in the file `within` stands for.
static func resolve(link: String, within: String) -> String:
	if link.begins_with("uid://"):
		var id: int = ResourceUID.text_to_id(link)
		return ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else ""
	if link.is_absolute_path():
		return link.simplify_path()
	return within.get_base_dir().path_join(link).simplify_path()
