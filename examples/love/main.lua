-- Lantern: fetch the lantern, then reach the door. Run it with `love examples/love`.
local Level, Player, maps = require("level"), require("player"), require("levels")

local STEP = 1 / 60
local state = "title" -- then "playing", "won" or "dead"
local number, level, player
local unspent, steps = 0, 0

local function begin(next_number)
    number, state = next_number, "playing"
    level = Level.new(maps[number])
    local start = level:find("P")
    player = Player.new(start.x, start.y)
end

local function step()
    steps = steps + 1
    player:update(STEP, level)
    level:take_gems(player)
    if level:touches(player, "L") then level.is_lit = true end
    if level:touches(player, "^") or player.y > level.h then state = "dead" end
    if level:touches(player, "D") and level.is_lit then state = "won" end
end

function love.keypressed(key)
    if key == "space" and state == "playing" then player:jump() end
    if key == "return" and state ~= "playing" then
        begin(state == "won" and number % #maps + 1 or number or 1)
    end
end

function love.keyreleased(key)
    if key == "space" and state == "playing" then player:cut_jump() end
end

-- Fixed steps, so that the game is the same on every display. A step may run a little early, or
-- else a frame that is a hair short would have none, and the next one two.
function love.update(dt)
    if state ~= "playing" then return end
    unspent = unspent + math.min(dt, 0.25)
    while unspent > STEP * 0.9 and state == "playing" do
        unspent = unspent - STEP
        step()
    end
end

function love.draw()
    love.graphics.clear(0.1, 0.1, 0.17)
    local width = love.graphics.getWidth()
    if level then
        love.graphics.push()
        love.graphics.translate(-math.floor(math.max(0, math.min(level.w - width, player.x - width / 2))), 0)
        level:draw()
        player:draw()
        love.graphics.pop()
    end
    love.graphics.setColor(1, 1, 1)
    if state ~= "playing" then love.graphics.printf("Press Return", 0, 100, width, "center") end
end
