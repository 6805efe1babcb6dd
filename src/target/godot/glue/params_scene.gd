## Finds, in the text of a scene or a resource, the objects that have scripts, and the values that
## the inspector gave them.
extends RefCounted

const FhText := preload("params_source.gd")

const COMPRESSED_MAGIC: String = "RSCC"
const QUOTED: String = r'(?:[^"\\]++|\\.)*+'


## A node or a resource, as one section of the file has it.
class FhSection:
	## A node's path from the root, which is "."; or "::" and a resource's id.
	var key: String
	## Paths, or empty. That of a built-in script is its scene's, "::" and its id.
	var script_path: String
	var instance_path: String
	## Just after the script is given, where a value can be added. Null if it is not given here.
	var after_script: FhText.FhSpan
	## Property name -> FhSpan.
	var values: Dictionary = {}


class FhScene:
	var sections: Array[FhSection] = []
	## Path -> FhSource.
	var built_in_scripts: Dictionary = {}
	## The scenes that it holds as values, to be instanced by code.
	var packed_scenes: Array[String] = []


# The section of a node that has a type and no script is of no interest, and most are such.
var _line: RegEx = RegEx.create_from_string(
	r'(?s)\n(?:\[(?:node name="%s"|sub_resource) type="(?!GDScript)[^\n]*+' % QUOTED
	+ r'(?:\n(?!\[|script = )(?:[^"\n]++|"%s")*+)*+(?!\nscript = )(*SKIP)(*F)' % QUOTED
	+ r"|\[(?<tag>\w++)(?<header>[^\n]*+)"
	+ r'|script/source = "(?<source>%s)"' % QUOTED
	+ r"|(?<name>[^\s=]++) = (?:(?<link>(?:Ext|Sub)Resource\([^)]*+\))"
	+ r"|(?<value>true|false|-?\d[-+\d.e]*+|Vector[23]i?\([^)]*+\))))"
	+ r'|"%s"(*SKIP)(*F)' % QUOTED
)
var _attribute: RegEx = RegEx.create_from_string(
	r'(\w++)=(?:ExtResource\( *+)?(?|"(%s)"|(\d++))' % QUOTED
)
var _escape: RegEx = RegEx.create_from_string(r'\\([\\"])')


func read(source: FhText.FhSource) -> FhScene:
	var scene: FhScene = FhScene.new()
	var external: Dictionary = {}
	var section: FhSection = FhSection.new()
	for found: RegExMatch in _line.search_all(source.text):
		var name: String = found.get_string("name")
		var link: String = found.get_string("link")
		if found.get_start("tag") >= 0:
			section = _open(scene, found, external, source.path)
		elif found.get_start("value") >= 0:
			var value: Variant = str_to_var(found.get_string("value"))
			section.values[name] = FhText.FhSpan.new(
				source, found.get_start("value"), found.get_end(), value
			)
		elif link:
			var id: String = link.get_slice("(", 1).lstrip('" ').rstrip('" )')
			var path: String = external.get(id, "") if link[0] == "E" else source.path + "::" + id
			if name == "script":
				section.script_path = path
				section.after_script = FhText.FhSpan.new(source, found.get_end(), found.get_end())
			elif path.ends_with(".tscn"):
				scene.packed_scenes.append(path)
		else:
			var code: String = _escape.sub(found.get_string("source"), "$1", true)
			var script: FhText.FhSource = FhText.FhSource.new(source.path, code)
			script.quoted_at = FhText.FhSpan.new(
				source, found.get_start("source"), found.get_end("source")
			)
			scene.built_in_scripts[source.path + section.key] = script
	return scene


## A binary scene or resource in hexadecimal, for `may_set`. Empty if it has no scripts.
static func read_binary(path: String) -> String:
	var needs: String = " ".join(ResourceLoader.get_dependencies(path))
	if not (".gd" in needs or "scn" in needs):
		return ""
	var file: FileAccess = FileAccess.open(path, FileAccess.READ)
	if file.get_buffer(COMPRESSED_MAGIC.length()).get_string_from_ascii() != COMPRESSED_MAGIC:
		return file.get_buffer(file.get_length()).hex_encode()
	var mode: int = file.get_32()
	var block: int = file.get_32()
	var blocks: int = floori(file.get_32() / float(block)) + 1
	var bytes: PackedByteArray = []
	for size: int in file.get_buffer(blocks * 4).to_int32_array():
		bytes.append_array(file.get_buffer(size).decompress(block, mode))
	return bytes.hex_encode()


## Such a file has each property's name as its length, in four bytes, and then a C string.
static func may_set(binary: String, property: String) -> bool:
	var name: PackedByteArray = property.to_utf8_buffer()
	return "%02x000000%s00" % [name.size() + 1, name.hex_encode()] in binary


func _open(scene: FhScene, found: RegExMatch, external: Dictionary, within: String) -> FhSection:
	var header: Dictionary = {}
	for attribute: RegExMatch in _attribute.search_all(found.get_string("header")):
		header[attribute.get_string(1)] = attribute.get_string(2)
	var section: FhSection = FhSection.new()
	match found.get_string("tag"):
		"ext_resource":
			var uid: String = header.get("uid", "uid://")
			var written: String = header.get("path", "")
			var path: String = FhText.resolve(uid, within)
			external[header.get("id")] = path if path else FhText.resolve(written, within)
		"sub_resource", "resource":
			section.key = "::" + header.get("id", "")
			scene.sections.append(section)
		"node":
			var parent: String = header.get("parent", "")
			section.key = "." if not parent else header.get("name", "")
			if parent and parent != ".":
				section.key = parent + "/" + section.key
			var placeholder: String = header.get("instance_placeholder", "")
			section.instance_path = external.get(header.get("instance"), placeholder)
			scene.sections.append(section)
	return section
