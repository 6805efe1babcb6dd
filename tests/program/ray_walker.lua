local g = foothold.scope()

foothold.game({
    buttons = {right = "right"},
    start = function()
        foothold.step()
        foothold.click(30, 20)
        foothold.press("q")
    end,
    observe = function()
        return {status = g.steps >= 40 and "won" or "playing", player = {x = g.x, y = 22, w = 4, h = 8}}
    end,
})
