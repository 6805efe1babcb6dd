-- The box of a love.physics Body or Fixture. Sensors are no part of a body, unless it has no other.

local max, min, huge = math.max, math.min, math.huge

local function box_of(fixtures, with_sensors)
    local left, top, right, bottom = huge, huge, -huge, -huge
    for _, fixture in ipairs(fixtures) do
        if with_sensors or not fixture:isSensor() then
            -- A fixture's own bounding box is swept along its last step.
            local shape, body = fixture:getShape(), fixture:getBody()
            for child = 1, shape:getChildCount() do
                local x1, y1, x2, y2 =
                    shape:computeAABB(body:getX(), body:getY(), body:getAngle(), child)
                left, top, right, bottom = min(left, x1), min(top, y1), max(right, x2), max(bottom, y2)
            end
        end
    end
    if left < huge then return left, top, right - left, bottom - top end
    if not with_sensors then return box_of(fixtures, true) end
end

return function(value)
    if type(value) ~= "userdata" or not value.typeOf then return end
    if value:typeOf("Fixture") then return box_of({value}, true) end
    if value:typeOf("Body") then return box_of(value:getFixtures(), false) end
end
