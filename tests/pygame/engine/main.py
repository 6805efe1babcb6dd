"""A walker, which calls `case` in each frame. It shows each frame in three parts."""

import os
import sys

import pygame

pygame.init()
screen = pygame.display.set_mode((320, 240))
stage = pygame.Surface((160, 120))
level = pygame.Surface((1000, 240))
sprite = pygame.Surface((8, 8), pygame.SRCALPHA)
sprite.fill("red", (0, 0, 4, 8))
clock = pygame.time.Clock()
x = frames = 0
events = []


def truths():
    assert __name__ == "__main__" and sys.argv == ["main.py"]
    assert sys.path[0] == os.getcwd() == os.path.dirname(__file__)
    assert not sys.flags.hash_randomization
    assert screen.get_clip() == (0, 0, 320, 240)
    assert screen.blit(sprite, (316, 10)) == (316, 10, 4, 8)
    assert stage.fill("blue", (150, 0, 20, 5)) == (150, 0, 10, 5)
    assert pygame.draw.rect(stage, "blue", (5, 6, 7, 8)) == (5, 6, 7, 8)
    assert pygame.transform.scale(stage, (32, 24)).get_size() == (32, 24)
    assert pygame.mask.from_surface(sprite).count() == 32
    assert sprite.get_at((0, 0)) == (255, 0, 0, 255)


def late_import():
    """The extension is loaded in some branches of the search, and not in others."""
    global x
    if x >= 20 and pygame.key.get_pressed()[pygame.K_SPACE]:
        assert ("_sqlite3" in sys.modules) == ("answer" in globals())
        import _sqlite3

        globals()["answer"] = _sqlite3.complete_statement("select 1;")
    x = min(x, 40 if "answer" in globals() else 22)


def crash():
    return x > 10 and {}["door"]


def leave():
    if x > 10:
        sys.exit(3)


def peek():
    if x > 10:
        copy = pygame.Surface((4, 4))
        copy.blit(stage, (0, 0))
        assert copy.get_at((0, 0)) == (0, 255, 0, 255)


def viewport():
    view = screen.get_rect(x=x)
    level.fill("blue", view)
    screen.blit(level, (0, 0), view)
    if x > 10:
        level.get_at((x, 0))


def case():
    pass


while True:
    events += pygame.event.get()
    frames += 1
    x += 2 * pygame.key.get_pressed()[pygame.K_RIGHT]
    stage.fill("green")
    case()
    stage.blit(sprite, (x, 0))
    screen.blit(pygame.transform.scale(stage, (320, 240)), (0, 0))
    pygame.display.update((0, 0, 9, 9))
    pygame.display.update()
    clock.tick(50)
    pygame.display.flip()
