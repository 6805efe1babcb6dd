"""Each parameter is added to the hero's x once, so that the sum shows which were set."""

import pygame
from lib.settings import *


class Hero:
    reach = 3
    vel_y = 4

    def __init__(self):
        self.vel_y = 0

    def jump(self):
        self.vel_y = -15

    def fall(self):
        self.vel_y = 10


hero = Hero()
hero.jump()
x = STRIDE + TUNING["boost"] + TUNING["air"]["drag"] + Wind().push + hero.reach - hero.vel_y
x += REPLACED
pygame.display.set_mode((16, 16))
while True:
    pygame.event.get()
    pygame.display.flip()
