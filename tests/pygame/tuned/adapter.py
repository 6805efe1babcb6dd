import foothold
import pygame

g = foothold.scope("main.py")


def start(level, seed):
    assert g.x == float(level), g.x


foothold.game(
    buttons={"jump": pygame.K_SPACE},
    start=start,
    observe=lambda: {
        "status": "won" if pygame.key.get_pressed()[pygame.K_SPACE] else "playing",
        "player": (0, 0, 8, 8),
    },
)
