import foothold
import pygame

main = foothold.scope("main.py", "main")


def start(level, seed):
    foothold.press(pygame.K_RETURN)
    main.x = 1000


foothold.game(
    buttons={"right": pygame.K_RIGHT},
    start=start,
    observe=lambda: {"status": "won" if main.x > 1020 else "playing", "player": (main.x, 0, 8, 8)},
)
