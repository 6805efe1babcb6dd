local g = foothold.scope()

foothold.game({
    buttons = {left = "left", right = "right", jump = "space"},
    levels = {1, 2},
    start = function(level)
        g.level = tonumber(level) - 1
    end,
    observe = function()
        local box = g.hero.box
        return {
            status = g.has_won and "won" or g.has_fallen and "dead" or "playing",
            player = {x = box.x, y = box.y, w = box.width, h = box.height},
            grounded = g.hero.grounded,
        }
    end,
})
