-- The twin of ../counter.c.
local SPEED = 2
x, ticks = 0, 0

function love.update()
    ticks = ticks + 1
    if love.keyboard.isDown("r") then x = x + SPEED end
    if love.keyboard.isDown("s") then print("hello") end
    assert(not love.keyboard.isDown("c"), "crash")
    repeat until not love.keyboard.isDown("h")
end

function love.draw()
    love.graphics.rectangle("fill", x, 0, 4, 4)
end
