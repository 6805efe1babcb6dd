-- A game with a main loop and an error handler of its own, in the style of older versions.
x, heard = 0, {}
local secret = 7

function tell_secret() return secret end

function love.load()
    love.graphics.present() -- a loading screen
    is_loaded = true
end

function love.run()
    love.load()
    while true do
        love.event.pump()
        for name, key, scancode in love.event.poll() do
            if name == "quit" then return end
            heard[#heard + 1] = name .. " " .. key .. " " .. tostring(scancode)
        end
        dt = love.timer.step()
        if love.keyboard.isScancodeDown("right") then x = x + 1 end
        if on_frame then on_frame() end
        love.graphics.present()
    end
end

function love.errorhandler()
    return function() love.graphics.present() end
end

function fall_over(thing)
    local inside = thing.inside
    return inside
end
