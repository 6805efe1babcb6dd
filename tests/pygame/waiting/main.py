"""A menu that waits for a key, and then a loop as pygbag wants it."""

import asyncio

import pygame


async def main():
    pygame.init()
    pygame.display.set_mode((64, 16))
    while pygame.event.wait().type != pygame.KEYDOWN:
        pass
    x = speed = 0
    while True:
        while (event := pygame.event.poll()).type != pygame.NOEVENT:
            if event.type in (pygame.KEYDOWN, pygame.KEYUP) and event.key == pygame.K_RIGHT:
                speed = 2 * (event.type == pygame.KEYDOWN)
        x += speed
        pygame.display.flip()
        await asyncio.sleep(1 / 60)


asyncio.run(main())
