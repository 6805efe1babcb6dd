foothold.game({
    name = "counter",
    buttons = {a_right = "r", b_crash = "c", c_hang = "h", d_speak = "s"}, -- they go by name
    levels = {"open", "closed"},
    start = function(level, seed)
        assert(level ~= "closed", "not today")
        x, ticks = seed, 0
    end,
    observe = function()
        return {
            status = x >= 40 and "won" or "playing",
            player = {x = x, y = 0, w = 4, h = 4},
            broken = x == 8 and "eight",
            ticks = ticks,
        }
    end,
    key = function() return x end,
})
