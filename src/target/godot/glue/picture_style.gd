## The colors of a picture. What stops the player is opaque, and the rest is faded, so that a bush
## is not taken for a step.
extends RefCounted

const Art := preload("picture_art.gd")

## The alpha of art that nothing collides with.
const SCENERY := 0.5
## The alpha of a body's shape where it has art of its own to show.
const OVER_ART := 0.2
## The alpha of a one-way shape below its top.
const ONE_WAY := 0.35

const SOLID := Color("66708a")
const MOVING := Color("e0563f")
const AREA := Color("19b5d6", 0.3)

## Something solid is kept this far from the background's color.
const LEAST_CONTRAST := 0.2


static func solid(color: Color, background: Color) -> Color:
	if Art.distance(color, background) < LEAST_CONTRAST:
		var away := Color.BLACK if background.get_luminance() > 0.5 else Color.WHITE
		color = color.lerp(away, LEAST_CONTRAST)
	return Color(color, 1)


static func faded(color: Color, alpha: float) -> Color:
	return Color(color, color.a * alpha)
