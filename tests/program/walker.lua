local g = foothold.scope()

foothold.game({
    buttons = {right = "Right"},
    start = function()
        foothold.click(30, 20)
        foothold.press("left shift")
        foothold.press("return")
    end,
    observe = function()
        return {status = g.x >= 40 and "won" or "playing", player = {x = g.x, y = 22, w = 4, h = 8}}
    end,
})
