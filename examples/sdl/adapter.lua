local g = foothold.scope()
local WON, FELL = 2, 3 -- of the game's enum

foothold.game({
    buttons = {left = "left", right = "right", jump = "space"},
    levels = {1, 2},
    start = function(level)
        g.level = tonumber(level) - 1
        foothold.press("return")
    end,
    observe = function()
        local hero = g.hero
        return {
            status = g.screen == WON and "won" or g.screen == FELL and "dead" or "playing",
            player = {x = hero.x, y = hero.y, w = 20, h = 28},
            grounded = hero.grounded,
            mode = hero.has_key,
        }
    end,
})
