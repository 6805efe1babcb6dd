extends Node
# const IN_A_COMMENT = 1

const PLAIN = 3
const TYPED: float = 3
const INFERRED := -2.5 # it's "quoted", (and unbalanced
const TRUNCATED: int = 7
const SUM = 9.8 * 6 + 0x10 - 1_000
const HALF = 7 / 2
const ANGLE = deg_to_rad(45.0)
const FLAG = true
const FIRST = 1; const SECOND = 2
const LINES = (
	10.0 # one (
	+ 5.0
)
const JOINED = 1.0 + \
		2.0
const KICK = Vector2(0.1, -300)
const CELL := Vector2i(16, 8)
const HALF_KNOWN = Vector2(PLAIN, 4)
const TABLE = {
	"jump": {speed = 12.5, name = "a, b"},
	"lives": 3, # or more
}
const PRODUCT = TYPED * 6.0
const DERIVED = PLAIN + SECOND
const HÖHE = 4.5
const ENDLESS = INF
const HUGE = 1 << 40
const WORDS = """
const IN_A_STRING = 1
"""

static var shared = 1.5
var drag := 0.25
var score = 0
var health = 100
var faded = 1.0


class Inner:
	const DEPTH = 9
	const PLAIN = 4
	var weight = 2.0


func local() -> float:
	const IN_A_FUNCTION = 8.0
	var not_a_member = 5
	return IN_A_FUNCTION + not_a_member - 5


func hurt() -> void:
	score += 1
	create_tween().tween_property(self, "faded", 0.0, 1.0)
