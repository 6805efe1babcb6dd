import subprocess
import sys

import foothold
import pygame

g = foothold.scope("main.py")


def keys_and_time():
    g.events.clear()
    frames, began = g.frames, pygame.time.get_ticks()
    pygame.time.set_timer(pygame.USEREVENT, 300)
    channel = pygame.mixer.Sound(buffer=bytes(88200)).play()  # half a second
    foothold.press(pygame.K_a)
    assert [(e.type, e.key, e.unicode) for e in g.events] == [
        (pygame.KEYDOWN, pygame.K_a, "a"),
        (pygame.KEYUP, pygame.K_a, "a"),
    ]
    for frame in range(48):
        assert frame > 15 or channel.get_busy()
        foothold.step()
    assert not channel.get_busy()
    assert g.frames - frames == 50 and abs(pygame.time.get_ticks() - began - 1000) <= 20
    assert sum(event.type == pygame.USEREVENT for event in g.events) == 3
    # pygame-ce imports subprocess within the call, so a stand-in in its globals would be missed.
    assert vars(pygame.sysfont).get("subprocess", subprocess) is subprocess
    font = pygame.font.SysFont("no such font", 20)
    assert font.render("Hi", True, "white").get_width() == font.size("Hi")[0] > 0
    assert isinstance(subprocess.Popen, type)


def mouse():
    g.events.clear()
    held = []
    g.case = lambda: held.append(pygame.mouse.get_pressed()[0])
    foothold.click(30, 20)
    assert [(e.type, e.pos) for e in g.events if hasattr(e, "pos")] == [
        (kind, (30, 20))
        for kind in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
    ]
    assert held == [False, True, False] and pygame.mouse.get_pos() == (30, 20)


def start(level, seed):
    if level == "truths":
        keys_and_time()
        mouse()
    assert "_sqlite3" not in sys.modules or level != "late_import", "it is imported too early"
    g.case = getattr(g, level)


foothold.game(
    buttons={"right": pygame.K_RIGHT, "jump": pygame.K_SPACE},
    start=start,
    observe=lambda: {
        "status": "won" if g.x >= 40 else "playing",
        "player": (g.x, 0, 8, 8),
        "mode": hasattr(g, "answer"),
    },
)
