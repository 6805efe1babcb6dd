local g = foothold.scope()

foothold.game({
    name = "counter",
    buttons = {a_right = "r", b_crash = "c", c_hang = "h", d_speak = "s"}, -- they go by name
    levels = {"open", "closed"},
    start = function(level, seed)
        assert(level ~= "closed", "not today")
        g.x, g.ticks = seed, 0
    end,
    observe = function()
        return {
            status = g.x >= 40 and "won" or "playing",
            player = {x = g.x, y = 0, w = 4, h = 8},
            broken = g.x == 8 and "eight",
            ticks = g.ticks,
        }
    end,
    key = function() return g.x end,
})
