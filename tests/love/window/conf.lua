function love.conf(t)
    t.window.title, t.window.width, t.window.height = "witness", 400, 300
end
