-- Turns what an adapter in Lua returns into what the host is told (engine/tell.h). A refusal names
-- the field.

---@type Engine, Errors, foothold.Game
local engine, errors, game = ...

-- A game may share these tables, and change them.
local ipairs, next, select, tostring, type = ipairs, next, select, tostring, type
local concat, format, sort = table.concat, string.format, table.sort
local tell, quoted, sorted_keys = engine.tell, errors.quoted, errors.sorted_keys
local refuse_result, refuse_value = errors.refuse_result, errors.refuse_value

local DEEPEST_FACTS = 32
local STATUSES = {playing = 0, won = 1, dead = 2}
-- Each with its place among the numbers of a view.
local VIEW_FIELDS = {
    status = 1, player = 2, grounded = 6, vx = 7, vy = 8, room = 9, resource = 10, bounds = 11,
    goal = 15, ticks = 19, mode = 0, broken = 0,
}
local TARGET_FIELDS = {name = true, box = true, taken = true}

---@class View
local view = {}
local numbers, mode, broken = {}, "", nil
for i = 1, VIEW_FIELDS.ticks do numbers[i] = 0 end

local function box_of(value, from, what)
    local x, y, w, h
    if type(value) == "table" then
        x, y, w, h = value.x, value.y, value.w or value.width, value.h or value.height
    elseif engine.box then
        x, y, w, h = engine.box(value)
    end
    if type(x) == "number" and type(y) == "number" and type(w) == "number"
        and type(h) == "number" then
        return x, y, w, h
    end
    if type(value) ~= "table" then refuse_value(from, what, value, "a table of x, y, w and h") end
    for i, part in ipairs({"x", "y", "w", "h"}) do
        local number = select(i, x, y, w, h)
        if type(number) ~= "number" then
            refuse_value(from, what .. "." .. part, number, "a number")
        end
    end
end

-- A mode or a key, as text. Equal values give equal text, whatever the order of a table's keys.
local function facts(value, from, what, depth)
    local kind = type(value)
    if kind == "number" then return value == 0 and "0" or format("%.17g", value) end
    if kind == "boolean" then return value and "1" or "0" end
    if kind == "nil" then return "" end
    if kind == "string" then return format("%q", value) end
    if kind ~= "table" then
        refuse_value(from, depth > 0 and "an item of " .. what or what, value,
            "a number, a boolean, a string, or a table of those")
    elseif depth == DEEPEST_FACTS then
        refuse_result(from, format("%s is nested more than %d deep, or holds itself", what, depth))
    end
    local items, is_list = {}, true
    for name, item in next, value do
        is_list = is_list and name == #items + 1
        items[#items + 1] = facts(name, from, what, depth + 1) .. "="
            .. facts(item, from, what, depth + 1)
    end
    if not is_list then sort(items) end
    return "{" .. concat(items, ",") .. "}"
end

local function put_number(field, value)
    if type(value) == "boolean" then value = value and 1 or 0 end
    if value ~= nil and type(value) ~= "number" then
        refuse_value(game.observe, "observe()." .. field, value, "a number")
    end
    numbers[VIEW_FIELDS[field]] = value or 0
end

local function put_box(at, value, what)
    local x, y, w, h = 0, 0, 0, 0
    if value then x, y, w, h = box_of(value, game.observe, what) end
    numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3] = x, y, w, h
end

---Returns whether there is a player. One that has gone stays where it was last seen.
---@return boolean
function view.observe()
    local seen = game.observe()
    if type(seen) ~= "table" then
        refuse_value(game.observe, "what observe() returns", seen,
            "a table with a status and a player")
    end
    for field in next, seen do
        if not VIEW_FIELDS[field] then
            refuse_result(game.observe, format("observe() has no field %s%s", quoted(field),
                errors.did_you_mean(tostring(field), sorted_keys(VIEW_FIELDS))))
        end
    end
    numbers[VIEW_FIELDS.status] = STATUSES[seen.status]
        or refuse_value(game.observe, "observe().status", seen.status, '"playing", "won" or "dead"')
    if seen.player then put_box(VIEW_FIELDS.player, seen.player, "observe().player") end
    put_box(VIEW_FIELDS.bounds, seen.bounds, "observe().bounds")
    put_box(VIEW_FIELDS.goal, seen.goal, "observe().goal")
    put_number("grounded", seen.grounded ~= 0 and not not seen.grounded)
    put_number("vx", seen.vx)
    put_number("vy", seen.vy)
    put_number("room", seen.room)
    put_number("resource", seen.resource)
    put_number("ticks", seen.ticks)
    mode = facts(seen.mode, game.observe, "observe().mode", 0)
    broken = seen.broken and tostring(seen.broken)
    return not not seen.player
end

---@return foothold.Box
function view.player()
    local at = VIEW_FIELDS.player
    return {x = numbers[at], y = numbers[at + 1], w = numbers[at + 2], h = numbers[at + 3]}
end

---Tells what was last observed.
---@return string command the host's next
function view.tell()
    if broken then tell("broken", nil, broken) end
    return tell("view", numbers, mode)
end

---@return string
function view.key()
    return facts(game.key(), game.key, "key()", 0)
end

local function tell_target(one, what)
    if type(one) ~= "table" then
        refuse_value(game.targets, what, one, "a table with a name and a box")
    end
    for field in next, one do
        if not TARGET_FIELDS[field] then
            refuse_result(game.targets,
                format("%s has no field %s; it has name, box and taken", what, quoted(field)))
        end
    end
    if type(one.name) ~= "string" and type(one.name) ~= "number" then
        refuse_value(game.targets, what .. ".name", one.name, "a string or a number")
    end
    local x, y, w, h = box_of(one.box, game.targets, what .. ".box")
    tell("target", {x, y, w, h, one.taken and one.taken ~= 0 and 1 or 0}, tostring(one.name))
end

-- Not by ipairs, which would stop at the hole that a removed coin leaves.
function view.tell_targets()
    local list, places = game.targets(), {}
    local wanted = "a list, such as {{name = \"gem\", box = gem}}"
    if type(list) ~= "table" then refuse_value(game.targets, "what targets() returns", list, wanted) end
    for place in next, list do
        if type(place) ~= "number" then refuse_result(game.targets, "targets() must return " .. wanted) end
        places[#places + 1] = place
    end
    sort(places)
    for _, place in ipairs(places) do tell_target(list[place], "targets()[" .. place .. "]") end
end

---@return foothold.Box
function view.camera()
    local x, y, w, h = box_of(game.camera(), game.camera, "camera()")
    return {x = x, y = y, w = w, h = h}
end

return view
