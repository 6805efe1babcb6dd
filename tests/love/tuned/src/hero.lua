local Hero = {size = {w = 0x0A}}

function Hero.new(given)
    local self = setmetatable({}, {__index = Hero})
    self:reset(given)
    return self
end

function Hero:reset(given)
    self.speed = 1.5e2
    self.grip = given.grip or 0.25
end

return Hero
