## Finds the constants and member variables of a script in its text. Loading it instead would be
## slower, would run its static code, and would fold its constants into other scripts before they
## could be changed. A script that does not parse gives whatever can be made out, and no error.
extends RefCounted

const FhText := preload("params_source.gd")

## A dictionary with more numbers than this is a table of data.
const MOST_ENTRIES: int = 50

const TYPES: Dictionary = {
	"bool": TYPE_BOOL,
	"int": TYPE_INT,
	"float": TYPE_FLOAT,
	"Vector2": TYPE_VECTOR2,
	"Vector2i": TYPE_VECTOR2I,
	"Vector3": TYPE_VECTOR3,
	"Vector3i": TYPE_VECTOR3I,
}

## What the patterns below are made of. A VALUE is an expression, over however many lines.
const TERMS: Dictionary = {
	"<GROUP>": r"""([(\[{](?:[^()\[\]{}"'#]++|<TEXT>|(?-1))*+[)\]}])""",
	"<VALUE>": r"""(?:[^()\[\]{}"'#\r\n;:,\\]++|<STRING>|\\\r?\n|(?1))++""",
	"<SKIP>": r"<TEXT>(*SKIP)(*F)",
	"<TEXT>": r"(?:<STRING>|#[^\n]*+)",
	"<STRING>":
	(
		r'(?:"""(?:[^"\\]++|\\.|"(?!""))*+"""|"(?:[^"\\]++|\\.)*+"|'
		+ r"'''(?:[^'\\]++|\\.|'(?!''))*+'''|'(?:[^'\\]++|\\.)*+')"
	),
	"<BLANK>": r"(?:\s|#[^\n]*+)*+",
	"<_>": r"(?:[ \t]|\\\r?\n)*+",
	"<NAME>": r"[\w\x{80}-\x{10ffff}]++",
	"<NUMBER>": r"-?(?:\d[\d_]*+\.?[\d_]*+|\.\d[\d_]*+)(?:e[-+]?\d++)?",
	"<ASSIGN>": r"(?:\.[xyz])?[ \t]*+(?:[-+*/%|&^]|<<|>>|\*\*)?=(?!=)",
}


## A constant, an entry of one, or a member variable.
class FhMember:
	var name: String
	## The inner classes and functions that it is in, each followed by a dot.
	var scope: String
	var span: FhText.FhSpan
	## As declared; TYPE_NIL if it is not.
	var type: int = TYPE_NIL
	var exported: bool = false
	var onready: bool = false
	var has_accessor: bool = false
	var owner: FhScript


class FhScript:
	var source: FhText.FhSource
	## Its path with no extension, which for a built-in script goes on with its id.
	var full_name: String
	var global_name: String
	## What it extends: a class's name, or a path.
	var base: String
	var constants: Array[FhMember] = []
	var variables: Array[FhMember] = []


class FhScope:
	var name: String
	var keyword: String
	var indent: int
	var line: int


var _declaration: RegEx = _pattern(
	r"<SKIP>|@(?<annotation>onready|export(?!_group|_subgroup|_category|_tool_button))"
	+ r"|\bextends<_>(?<base><STRING>|(?<= )<NAME>)"
	+ r"|\b(?<keyword>class_name|class|func)[ \t]++(?<name><NAME>)"
	+ r"|\b(?<keyword>const|var)[ \t]++(?<name><NAME>)"
	+ r"(?:<_>:<_>(?![gs]et\b)(?<type><NAME>(?:\.<NAME>)*+(?1)?))?"
	+ r"(?:<_>:?<_>=<_>(?<value><VALUE>))?(?<accessor><_>:)?"
)
var _entry: RegEx = _pattern(
	r"\G<BLANK>(?:&?(?<key><STRING>|[-\w.]++)<_>[:=]<BLANK>)?(?<value><VALUE>)<BLANK>[,)}]"
)
var _factor: RegEx = _pattern(
	r"^(?:(?<number><NUMBER>) *\* *-?(?:<NAME>\.?)++|-?(?:<NAME>\.?)++ *\* *(?<number><NUMBER>))$"
)
var _numbers_alone: RegEx = _pattern(
	r"^(?:0[xb][[:xdigit:]_]++|<NUMBER>|\.[A-Z]++\b|[-+*/%<>|&^~(),.\s\\]|#[^\n]*+"
	+ r"|(?:PI|TAU|true|false|as|int|float|Vector[23]i?)\b|[a-z]\w*+(?=\())++$"
)
var _on_object: RegEx = _pattern(
	r"""#[^\n]*+(*SKIP)(*F)|\.(?<name><NAME>)<ASSIGN>"""
	+ r"""|(?:set|set_deferred|tween_property)\([^"'\n]*+["'](?<name><NAME>)|<SKIP>"""
)
var _bare: RegEx = _pattern(r"<SKIP>|(?<!var |[.\w\x{80}-\x{10ffff}])(?<name><NAME>)<ASSIGN>")
var _start: RegEx = _pattern(
	r"\nfunc (?:_init|_enter_tree|_ready)\([^\n]*+\n<BLANK>(?:(?<=[ \t])[^\n]*+<BLANK>)++"
)
var _first_indent: RegEx = _pattern(r"\n(?<indent>[ \t]++)[^\s#]")
var _statement: RegEx = _pattern(
	r"\n(?<indent>[ \t]++)(?:self\.)?(?<name><NAME>)<_>=(?!=)(?<value><VALUE>)"
)


func read(source: FhText.FhSource, full_name: String) -> FhScript:
	var script: FhScript = FhScript.new()
	script.source = source
	script.full_name = full_name
	var text: String = source.text
	var scopes: Array[FhScope] = []
	var annotations: Array[String] = []
	for found: RegExMatch in _declaration.search_all(text):
		var keyword: String = found.get_string("keyword")
		if found.get_start("annotation") >= 0:
			annotations.append(found.get_string("annotation"))
			continue
		var here: FhScope = FhScope.new()
		here.name = found.get_string("name")
		here.keyword = keyword
		here.line = text.rfind("\n", found.get_start()) + 1
		var before: String = text.substr(here.line, found.get_start() - here.line)
		here.indent = before.length() - before.lstrip(" \t").length()
		while scopes and _has_ended(scopes[-1], here):
			scopes.remove_at(scopes.size() - 1)

		var in_class: bool = not scopes or scopes[-1].keyword == "class"
		if keyword == "class_name":
			script.global_name = here.name
		elif not keyword and not scopes:
			script.base = found.get_string("base").lstrip("\"'").rstrip("\"'")
		elif keyword == "const" or (keyword == "var" and in_class):
			_add(script, found, scopes, annotations)
		# A variable is a scope too, for the locals of its accessors.
		if keyword in ["class", "func", "var"]:
			scopes.append(here)
		annotations.clear()
	return script


## Adds the names that `script` assigns to as members of some object: `hero.speed = 0`.
func find_assigned_members(script: FhScript, names: Dictionary) -> void:
	for found: RegExMatch in _on_object.search_all(script.source.text):
		names[found.get_string("name")] = true


## Adds the names that it assigns to with nothing before them.
func find_assigned(script: FhScript, names: Dictionary) -> void:
	for found: RegExMatch in _bare.search_all(script.source.text):
		names[found.get_string("name")] = true


## Adds the names whose first value it always throws away as it starts.
func find_overwritten(script: FhScript, names: Dictionary) -> void:
	for function: RegExMatch in _start.search_all(script.source.text):
		var body: String = function.get_string()
		var first: RegExMatch = _first_indent.search(body)
		for found: RegExMatch in _statement.search_all(body):
			var name: String = found.get_string("name")
			var always: bool = found.get_string("indent") == first.get_string("indent")
			# If the name comes up earlier, or in the new value, the first one may have been used.
			if always and body.left(found.get_end()).count(name) == 1:
				names[name] = true


static func _has_ended(scope: FhScope, next: FhScope) -> bool:
	return scope.indent >= next.indent and (scope.line != next.line or scope.keyword == "var")


func _add(
	script: FhScript, found: RegExMatch, scopes: Array[FhScope], annotations: Array[String]
) -> void:
	var type: String = found.get_string("type")
	var constant: bool = found.get_string("keyword") == "const"
	if type and type != "Variant" and not TYPES.has(type) and not type.begins_with("Dictionary"):
		return
	var member: FhMember = FhMember.new()
	member.owner = script
	member.name = found.get_string("name")
	for scope: FhScope in scopes:
		member.scope += scope.name + "."
	member.type = TYPES.get(type, TYPE_NIL)
	member.exported = "export" in annotations
	member.onready = "onready" in annotations
	member.has_accessor = found.get_start("accessor") >= 0
	if found.get_start("value") >= 0:
		member.span = _span_of(script.source, found, member.type)
	elif member.exported and member.type:
		var end: int = found.get_end("type")
		member.span = FhText.FhSpan.new(script.source, end, end, type_convert(0, member.type))
		member.span.prefix = " = "
	else:
		return
	if constant:
		script.constants.append_array(_parts_of(member))
	else:
		script.variables.append(member)


## The constant itself if it is made of numbers alone, and otherwise the numbers in it that can be
## named. Its whole value is not listed then, since that would change along with its cause.
func _parts_of(whole: FhMember) -> Array[FhMember]:
	var span: FhText.FhSpan = whole.span
	if span.value != null:
		return [whole]
	var text: String = span.source.text.substr(span.from, span.to - span.from)
	var product: RegExMatch = _factor.search(text)
	if product:
		var from: int = span.from + product.get_start("number")
		var number: String = product.get_string("number")
		var factor: Variant = _evaluate(number)
		var at: FhText.FhSpan = FhText.FhSpan.new(span.source, from, from + number.length(), factor)
		return [_part(whole, "factor", at)]

	var parts: Array[FhMember] = []
	var vector: String = text.get_slice("(", 0)
	var is_vector: bool = vector.begins_with("Vector") and TYPES.has(vector)
	if not is_vector and not text.begins_with("{"):
		return parts
	var type: int = TYPE_NIL if not is_vector else TYPE_INT if vector[-1] == "i" else TYPE_FLOAT
	var first: int = span.from + (vector.length() if is_vector else 0) + 1
	var entry: RegExMatch = _entry.search(span.source.text, first, span.to)
	var count: int = 0
	while entry and entry.get_end() <= span.to and parts.size() <= MOST_ENTRIES:
		var key: String = "xyz".substr(count, 1) if is_vector else entry.get_string("key")
		var at: FhText.FhSpan = _span_of(span.source, entry, type)
		parts.append_array(_parts_of(_part(whole, key.lstrip("\"'").rstrip("\"'"), at)))
		count += 1
		entry = _entry.search(span.source.text, entry.get_end(), span.to)
	if parts.size() > MOST_ENTRIES:
		parts.clear()
	return parts


static func _part(whole: FhMember, key: String, span: FhText.FhSpan) -> FhMember:
	var part: FhMember = FhMember.new()
	part.owner = whole.owner
	part.name = whole.name + "." + key
	part.scope = whole.scope
	part.span = span
	return part


func _span_of(source: FhText.FhSource, found: RegExMatch, type: int) -> FhText.FhSpan:
	var text: String = found.get_string("value").strip_edges(false, true)
	var value: Variant = _evaluate(text)
	if type and value != null:
		value = type_convert(value, type)
	var from: int = found.get_start("value")
	return FhText.FhSpan.new(source, from, from + text.length(), value)


## Null unless `text` is made of numbers alone.
func _evaluate(text: String) -> Variant:
	if text.is_valid_int():
		return text.to_int()
	if text.is_valid_float():
		return text.to_float()
	if text == "true" or text == "false":
		return text == "true"
	if not _numbers_alone.search(text):
		return null
	# Godot's Expression is another language, with other literals and precedence.
	var scratch: GDScript = GDScript.new()
	scratch.source_code = '@warning_ignore("integer_division")\nconst V: Variant = (%s)' % text
	var printing: bool = Engine.print_error_messages
	Engine.print_error_messages = false
	var value: Variant = null if scratch.reload() else scratch.get_script_constant_map().get("V")
	Engine.print_error_messages = printing
	return value if typeof(value) in TYPES.values() else null


## Group 1 of every pattern is a balanced pair of brackets, which `(?1)` matches.
static func _pattern(terms: String) -> RegEx:
	var pattern: String = "(?s)(?(DEFINE)<GROUP>)(?:%s)" % terms
	for term: String in TERMS:
		var meaning: String = TERMS[term]
		pattern = pattern.replace(term, meaning)
	return RegEx.create_from_string(pattern)
