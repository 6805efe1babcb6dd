from dataclasses import dataclass

TILE = 8
STRIDE = TILE // 4
UNUSED = 9
REPLACED = 5
REPLACED = int("6")
TUNING = {"boost": 1.5, "air": {"drag": 0.25}}


@dataclass
class Wind:
    push: float = 0.5
