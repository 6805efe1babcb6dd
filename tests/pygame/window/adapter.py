import foothold
import pygame

g = foothold.scope("main.py")
foothold.game(
    buttons={"wave": pygame.K_a, "right": pygame.K_LSHIFT},
    start=lambda level, seed: foothold.step(),
    observe=lambda: {"status": "won" if g.x >= 40 else "playing", "player": (g.x, 0, 8, 8)},
)
