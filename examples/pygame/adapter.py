import foothold
import pygame

game = foothold.scope("main.py")
running = foothold.scope("main.py", "main")


def start(level: str, seed: int) -> None:
    running.level = game.Level(level)


def observe() -> "foothold.View":
    level = running.level
    return {
        "status": "won" if level.won else "dead" if level.lost else "playing",
        "player": level.hero,
        "grounded": level.on_ground,
        "vy": level.fall,
        "goal": level.flag,
    }


foothold.game(
    buttons={"left": pygame.K_LEFT, "right": pygame.K_RIGHT, "jump": pygame.K_SPACE},
    levels=list(game.LEVELS),
    start=start,
    observe=observe,
)
