## Textures as a few flat patches of color, since a picture holds shapes and no images.
## Godot's headless renderer draws nothing, but it does keep the image of each texture.
extends RefCounted

## A texture is sampled at this many points each way.
const SAMPLES := 32
## A cell of a mosaic is left empty if less of it than this is covered.
const LEAST_COVER := 0.35
## Stands for a texture whose image cannot be had, such as a viewport's.
const UNKNOWN := Color(0.6, 0.6, 0.6)


## Part of a texture, where the whole is 1 by 1.
class Patch:
	var box: Rect2
	var color: Color

	func _init(where: Rect2, fill: Color) -> void:
		box = where
		color = fill


static var _images := {}
static var _mosaics := {}


static func distance(a: Color, b: Color) -> float:
	return Vector3(a.r - b.r, a.g - b.g, a.b - b.b).length()


## The mean color of what is opaque in `region`. Its alpha is how much of the region that is.
static func mean(texture: Texture2D, region: Rect2) -> Color:
	var image := _sampled(texture, region)
	return _straight(_averaged(image, 1).get_pixel(0, 0)) if image else UNKNOWN


## Cuts what is opaque in `region` into `cells` by `cells`, a power of two. Neighbors whose colors
## are within `tolerance` become one patch.
static func mosaic(texture: Texture2D, region: Rect2, cells: int, tolerance: float) -> Array[Patch]:
	var key := [texture.get_instance_id(), region, cells, tolerance]
	if key in _mosaics:
		return _mosaics[key]
	var patches: Array[Patch] = []
	_mosaics[key] = patches
	var image := _sampled(texture, region)
	if not image:
		patches.append(Patch.new(Rect2(0, 0, 1, 1), UNKNOWN))
		return patches
	var used := image.get_used_rect()
	if not used.has_area():
		return patches
	image = _averaged(image.get_region(used), cells)

	var above := {}  # the patch that each span of columns last belonged to
	for y in cells:
		for run in _runs(image, y, tolerance):
			var span := Vector2(run.box.position.x, run.box.end.x)
			var patch: Patch = above.get(span)
			if patch and patch.box.end.y == y and distance(patch.color, run.color) < tolerance:
				patch.box.size.y += 1
				patch.color = patch.color.lerp(run.color, 1 / patch.box.size.y)
			else:
				above[span] = run
				patches.append(run)
	var cell := Vector2(used.size) / SAMPLES / cells
	var to_whole := Transform2D(0, cell, 0, Vector2(used.position) / SAMPLES)
	for patch in patches:
		patch.box = to_whole * patch.box
	return patches


static func _runs(image: Image, y: int, tolerance: float) -> Array[Patch]:
	var runs: Array[Patch] = []
	var run: Patch = null
	for x in image.get_width():
		var pixel := image.get_pixel(x, y)
		var color := Color(_straight(pixel), 1)
		if pixel.a < LEAST_COVER:
			run = null
		elif run and distance(run.color, color) < tolerance:
			run.box.size.x += 1
			run.color = run.color.lerp(color, 1 / run.box.size.x)
		else:
			run = Patch.new(Rect2(x, y, 1, 1), color)
			runs.append(run)
	return runs


## With its alpha premultiplied, so that what is transparent adds no color to a mean. May be null.
static func _sampled(texture: Texture2D, region: Rect2) -> Image:
	var id := texture.get_instance_id()
	if id not in _images:
		_images[id] = _image_of(texture)
	var whole: Image = _images[id]
	if not whole:
		return null
	var bounds := Rect2i(Vector2i.ZERO, whole.get_size())
	# A region that reaches outside the texture repeats it.
	var part := Rect2i(region)
	var image := whole.get_region(part if bounds.encloses(part) and part.has_area() else bounds)
	image.resize(SAMPLES, SAMPLES, Image.INTERPOLATE_NEAREST)
	image.convert(Image.FORMAT_RGBA8)
	image.premultiply_alpha()
	return image


static func _image_of(texture: Texture2D) -> Image:
	if texture is CanvasTexture:
		texture = texture.diffuse_texture
	var image: Image = null if not texture or texture is ViewportTexture else texture.get_image()
	if not image or image.is_empty():
		return null
	if not image.is_compressed():
		return image
	image = image.duplicate()
	return image if image.decompress() == OK else null


## Halving averages every pixel, which resizing does not.
static func _averaged(image: Image, cells: int) -> Image:
	image.resize(SAMPLES, SAMPLES, Image.INTERPOLATE_NEAREST)
	while image.get_width() > cells:
		image.shrink_x2()
	return image


static func _straight(pixel: Color) -> Color:
	return Color(pixel / pixel.a, pixel.a).clamp() if pixel.a > 0 else Color.TRANSPARENT
