foothold.game({
    buttons = {jump = "space"},
    start = function()
        begin_level()
        print("numbers: " .. table.concat(numbers(), " "))
    end,
    observe = function()
        local status = love.keyboard.isDown("space") and "won" or "playing"
        return {status = status, player = {x = score, y = 0, w = 1, h = 1}}
    end,
})
