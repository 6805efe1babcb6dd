function love.conf(t)
    t.identity = "cases"
    t.window.width, t.window.height = 320, 200
    t.modules.joystick = false
end
