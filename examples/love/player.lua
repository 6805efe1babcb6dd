local RUN_SPEED = 200
local JUMP_SPEED = 540
local JUMP_CUT = 0.4 -- of the upward speed is left when the key is let go
local GRAVITY = 1800

local Player = {}
Player.__index = Player

function Player.new(x, y)
    return setmetatable({x = x, y = y, w = 20, h = 28, vx = 0, vy = 0, grounded = false}, Player)
end

function Player:jump()
    if self.grounded then self.vy = -JUMP_SPEED end
end

function Player:cut_jump()
    if self.vy < 0 then self.vy = self.vy * JUMP_CUT end
end

-- Moves along one axis, a pixel at a time, and returns whether rock was in the way.
function Player:move(axis, distance, level)
    while distance ~= 0 do
        local step, from = math.max(-1, math.min(1, distance)), self[axis]
        self[axis], distance = from + step, distance - step
        if level:touches(self, "#") then
            self[axis] = step > 0 and math.ceil(from) or math.floor(from)
            return true
        end
    end
    return false
end

function Player:update(dt, level)
    local is_down = love.keyboard.isDown
    self.vx = RUN_SPEED * ((is_down("right") and 1 or 0) - (is_down("left") and 1 or 0))
    self.vy = self.vy + GRAVITY * dt
    self:move("x", self.vx * dt, level)
    local is_stopped = self:move("y", self.vy * dt, level)
    self.grounded = is_stopped and self.vy > 0
    if is_stopped then self.vy = 0 end
end

function Player:draw()
    love.graphics.setColor(0.95, 0.55, 0.3)
    love.graphics.rectangle("fill", self.x, self.y, self.w, self.h)
end

return Player
