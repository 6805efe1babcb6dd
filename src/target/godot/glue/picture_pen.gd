## Writes the shapes of foothold/canvas.h, eight numbers each: kind, color and six coordinates.
extends RefCounted

enum Kind { CAMERA, RECT, ELLIPSE, TRIANGLE }

var numbers := PackedFloat64Array()
## From the coordinates that the calls are given to the world's.
var place: Transform2D

var _upright: bool


func _init(to_world := Transform2D.IDENTITY) -> void:
	place = to_world
	_upright = (
		Vector2(place.x.y, place.y.x).is_zero_approx()
		or Vector2(place.x.x, place.y.y).is_zero_approx()
	)


static func corners(box: Rect2) -> PackedVector2Array:
	var across := Vector2(box.size.x, 0)
	return [box.position, box.position + across, box.end, box.end - across]


## Takes the world's coordinates.
func boxed(kind: Kind, box: Rect2, color: Color) -> void:
	var at := box.position
	var rgba := color.clamp().to_rgba32()
	numbers.append_array([kind, rgba, at.x, at.y, box.size.x, box.size.y, 0, 0])


func rect(box: Rect2, color: Color) -> void:
	if _upright:
		boxed(Kind.RECT, place * box, color)
	else:
		polygon(corners(box), color)


func polygon(points: PackedVector2Array, color: Color) -> void:
	var placed := place * points
	var order := Geometry2D.triangulate_polygon(points)
	var rgba := color.clamp().to_rgba32()
	for i in range(0, order.size(), 3):
		var a := placed[order[i]]
		var b := placed[order[i + 1]]
		var c := placed[order[i + 2]]
		numbers.append_array([Kind.TRIANGLE, rgba, a.x, a.y, b.x, b.y, c.x, c.y])


func line(from: Vector2, to: Vector2, width: float, color: Color) -> void:
	var side := from.direction_to(to).orthogonal() * width / 2
	polygon([from - side, to - side, to + side, from + side], color)
