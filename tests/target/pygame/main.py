"""The twin of ../counter.c."""

import pygame

SPEED = 2
x = ticks = 0

screen = pygame.display.set_mode((64, 16))
while True:
    pygame.event.pump()
    keys = pygame.key.get_pressed()
    ticks += 1
    if keys[pygame.K_r]:
        x += SPEED
    if keys[pygame.K_s]:
        print("hello")
    assert not keys[pygame.K_c], "crash"
    while keys[pygame.K_h]:
        pass
    pygame.draw.rect(screen, "white", (x, 0, 4, 4))
    pygame.display.flip()
