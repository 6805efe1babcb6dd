foothold.game({
    buttons = {right = "lshift", left = "a"},
    observe = function()
        return {status = x >= 20 and "won" or "playing", player = {x = x, y = y, w = 8, h = 8}}
    end,
})
