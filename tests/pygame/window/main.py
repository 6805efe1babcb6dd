"""Fails if real input reaches it, and writes a file beside itself."""

import pygame

pygame.init()
pygame.display.set_caption("witness")
screen = pygame.display.set_mode((640, 480))
clock = pygame.time.Clock()
with open("saved.txt", "w") as file:
    file.write("played")
x = 0
while True:
    for event in pygame.event.get():
        assert getattr(event, "key", None) in (pygame.K_a, pygame.K_LSHIFT), event
    assert not pygame.key.get_pressed()[pygame.K_q] and not any(pygame.mouse.get_pressed())
    x += 2 * pygame.key.get_pressed()[pygame.K_LSHIFT]
    screen.fill("black")
    pygame.draw.rect(screen, "white", (x, 0, 8, 8))
    pygame.display.flip()
    clock.tick(60)
