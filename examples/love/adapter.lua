local game = foothold.scope("main.lua")

foothold.game({
    buttons = {left = "left", right = "right", jump = "space"},
    levels = {1, 2},
    start = function(level)
        game.begin(tonumber(level))
    end,
    observe = function()
        local player, level = game.player, game.level
        return {
            status = game.state,
            player = player,
            grounded = player.grounded,
            vx = player.vx,
            vy = player.vy,
            mode = level.is_lit,
            goal = level:find(level.is_lit and "D" or "L"),
            ticks = game.steps,
        }
    end,
    -- A gem that is taken leaves the list, so each is named by its place in the level.
    targets = function()
        local list = {}
        for i, gem in ipairs(game.level.gems) do
            list[i] = {name = ("gem %d,%d"):format(gem.x, gem.y), box = gem}
        end
        return list
    end,
})
