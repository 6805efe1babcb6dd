local DEAD = 1
print(DEAD)
