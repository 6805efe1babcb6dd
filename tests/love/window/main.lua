-- Its y is a hash of all that it has sensed, so play complains if a window's run is not a check's.
x, y = 0, 0

local function sense(...)
    for _, value in ipairs({...}) do
        for _, byte in ipairs({tostring(value):byte(1, -1)}) do y = (y * 31 + byte) % 1009 end
    end
end

for _, name in ipairs({"keypressed", "keyreleased", "textinput", "mousemoved", "mousepressed", "focus"}) do
    love[name] = sense
end

function love.update(dt)
    sense(("%.6f"):format(dt), love.math.random(99), love.keyboard.isDown("q"), love.mouse.isDown(1, 2),
        love.window.hasFocus(), love.mouse.getPosition())
    if love.keyboard.isDown("lshift") then x = x + 1 end
    love.filesystem.write("save", tostring(x))
end

function love.draw()
    love.graphics.rectangle("fill", x, 0, 8, 8)
end
