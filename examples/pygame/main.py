"""A small platformer. It knows nothing of Foothold: run it with `python3 main.py`."""

import pygame
from settings import FPS, GRAVITY, JUMP_SPEED, LEVELS, RUN_SPEED, TILE, VIEW, ZOOM

SKY, GROUND, FLAG, HERO = "#bfe3f2", "#5b7553", "#f2b134", "#c8402f"


class Level:
    def __init__(self, name: str) -> None:
        self.name = name
        rows = LEVELS[name]
        cells = [
            (mark, pygame.Rect(x * TILE, y * TILE, TILE, TILE))
            for y, row in enumerate(rows)
            for x, mark in enumerate(row)
        ]
        self.area = pygame.Rect(0, 0, len(rows[0]) * TILE, len(rows) * TILE)
        self.walls = [cell for mark, cell in cells if mark == "#"]
        self.flag = next(cell for mark, cell in cells if mark == "F")
        self.hero = next(cell for mark, cell in cells if mark == "P").inflate(-6, -2)
        self.fall = 0.0
        self.on_ground = self.won = self.lost = False

    def update(self, run: int, jump: bool) -> None:
        hero = self.hero
        hero.x = min(max(hero.x + round(run * RUN_SPEED), 0), self.area.right - hero.w)
        if (hit := hero.collidelist(self.walls)) >= 0:
            hero.x = self.walls[hit].left - hero.w if run > 0 else self.walls[hit].right
        self.fall = -JUMP_SPEED if jump and self.on_ground else self.fall + GRAVITY
        hero.y += round(self.fall) or 1
        hit = hero.collidelist(self.walls)
        self.on_ground = hit >= 0 and self.fall > -1
        if hit >= 0:
            hero.y = self.walls[hit].top - hero.h if self.on_ground else self.walls[hit].bottom
            self.fall = 0
        self.won = hero.colliderect(self.flag)
        self.lost = hero.top > self.area.bottom

    def draw(self, view: pygame.surface.Surface) -> None:
        camera = view.get_rect(center=self.hero.center).clamp(self.area)
        view.fill(SKY)
        for color, boxes in ((GROUND, self.walls), (FLAG, [self.flag]), (HERO, [self.hero])):
            for box in boxes:
                pygame.draw.rect(view, color, box.move(-camera.x, -camera.y))


def main() -> None:
    pygame.init()
    pygame.display.set_caption("Hopper")
    screen = pygame.display.set_mode((VIEW[0] * ZOOM, VIEW[1] * ZOOM))
    view, clock = pygame.Surface(VIEW), pygame.time.Clock()
    names = list(LEVELS)
    level = Level(names[0])
    while True:
        events = pygame.event.get()
        if any(event.type == pygame.QUIT for event in events):
            return
        if level.won or level.lost:
            level = Level(names[(names.index(level.name) + level.won) % len(names)])
        keys = pygame.key.get_pressed()
        # A tap may begin and end within one slow frame, which get_pressed alone would miss.
        tapped = {event.key for event in events if event.type == pygame.KEYDOWN}
        left, right, jump = (
            keys[key] or key in tapped for key in (pygame.K_LEFT, pygame.K_RIGHT, pygame.K_SPACE)
        )
        level.update(right - left, jump)
        level.draw(view)
        screen.blit(pygame.transform.scale(view, screen.get_size()), (0, 0))
        pygame.display.flip()
        clock.tick(FPS)


if __name__ == "__main__":
    main()
