import foothold
import pygame

g = foothold.scope("main.py")


def start(level, seed):
    assert level != "closed", "not today"
    g.x, g.ticks = seed, -1  # one more frame passes


foothold.game(
    name="counter",
    buttons={"right": pygame.K_r, "crash": pygame.K_c, "hang": pygame.K_h, "speak": pygame.K_s},
    levels=["open", "closed"],
    start=start,
    observe=lambda: {
        "status": "won" if g.x >= 40 else "playing",
        "player": (g.x, 0, 4, 4),
        "broken": g.x == 8 and "eight",
        "ticks": g.ticks,
    },
    key=lambda: g.x,
)
