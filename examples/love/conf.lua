function love.conf(t)
    t.identity = "lantern"
    t.window.title = "Lantern"
    t.window.width, t.window.height = 640, 384
    t.modules.physics = false
end
