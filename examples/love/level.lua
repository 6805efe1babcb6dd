local TILE = 32
local COLORS = {["#"] = {0.36, 0.33, 0.47}, ["^"] = {0.85, 0.3, 0.35}, L = {1, 0.85, 0.35}, D = {0.4, 0.75, 0.55}}

local Level = {}
Level.__index = Level

function Level.new(rows)
    local gems = {}
    for row, line in ipairs(rows) do
        for column in line:gmatch("()%*") do
            gems[#gems + 1] = {x = (column - 1) * TILE + 8, y = (row - 1) * TILE + 8, w = 16, h = 16}
        end
    end
    return setmetatable({rows = rows, w = #rows[1] * TILE, h = #rows * TILE, is_lit = false, gems = gems}, Level)
end

function Level:take_gems(box)
    for i = #self.gems, 1, -1 do
        local gem = self.gems[i]
        if box.x < gem.x + gem.w and gem.x < box.x + box.w and box.y < gem.y + gem.h and gem.y < box.y + box.h then
            table.remove(self.gems, i)
        end
    end
end

-- There is rock to the left and right of the map.
function Level:tile(column, row)
    if column < 0 or column * TILE >= self.w then return "#" end
    local letter = (self.rows[row + 1] or ""):sub(column + 1, column + 1)
    return letter == "L" and self.is_lit and " " or letter
end

function Level:find(letter)
    for row, line in ipairs(self.rows) do
        local column = line:find(letter, 1, true)
        if column then return {x = (column - 1) * TILE, y = (row - 1) * TILE, w = TILE, h = TILE} end
    end
end

function Level:touches(box, letter)
    for row = math.floor(box.y / TILE), math.ceil((box.y + box.h) / TILE) - 1 do
        for column = math.floor(box.x / TILE), math.ceil((box.x + box.w) / TILE) - 1 do
            if self:tile(column, row) == letter then return true end
        end
    end
    return false
end

function Level:draw()
    for row = 0, #self.rows - 1 do
        for column = 0, #self.rows[1] - 1 do
            local letter, x, y = self:tile(column, row), column * TILE, row * TILE
            if COLORS[letter] then love.graphics.setColor(COLORS[letter]) end
            if letter == "^" then
                love.graphics.polygon("fill", x, y + TILE, x + TILE / 2, y, x + TILE, y + TILE)
            elseif letter == "L" then
                love.graphics.circle("fill", x + TILE / 2, y + TILE / 2, TILE / 3)
            elseif COLORS[letter] then
                love.graphics.rectangle("fill", x, y, TILE, TILE)
            end
        end
    end
    love.graphics.setColor(0.45, 0.8, 1)
    for _, gem in ipairs(self.gems) do
        love.graphics.circle("fill", gem.x + gem.w / 2, gem.y + gem.h / 2, gem.w / 2)
    end
end

return Level
