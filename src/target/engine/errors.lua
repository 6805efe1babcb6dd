-- Tells an error as the game's crash, or as the mistake of an adapter that is written in Lua.

---@type Engine
local engine = ...

-- A game may share these tables, and change them.
local error, ipairs, next, select, tostring, type, xpcall =
    error, ipairs, next, select, tostring, type, xpcall
local getinfo, traceback, max, min = debug.getinfo, debug.traceback, math.max, math.min
local byte, format, gmatch, gsub, lower, match, sub =
    string.byte, string.format, string.gmatch, string.gsub, string.lower, string.match, string.sub
local concat, sort = table.concat, table.sort
local tell = engine.tell

local MOST_QUOTED = 80

local source = tell("ask", nil, "source")

---@class Errors
local errors = {source = source} -- the adapter's file, as messages name it

---Ends the process: the game cannot be checked.
---@param why string
function errors.refuse(why)
    tell("refuse", nil, why)
    error(why, 0)
end

---Ends the process: the game has raised an error.
---@param message any
---@param stack string from debug.traceback
function errors.threw(message, stack)
    local lines = {format("had a script error (%s)", (gsub(tostring(message), "%s*\n%s*", " ")))}
    for line in gmatch(stack, "\n\t([^\n]+)") do
        local is_games = match(line, ":%d+: in ") and not match(line, "^foothold/")
            and not match(line, "^%[love ")
        if is_games then lines[#lines + 1] = line end
    end
    tell("threw", nil, concat(lines, "\nat "))
end

local function edit_distance(a, b)
    local row = {}
    for j = 0, #b do row[j] = j end
    for i = 1, #a do
        local diagonal = row[0]
        row[0] = i
        for j = 1, #b do
            local replaced = diagonal + (byte(a, i) == byte(b, j) and 0 or 1)
            diagonal, row[j] = row[j], min(row[j] + 1, row[j - 1] + 1, replaced)
        end
    end
    return row[#b]
end

---The end of a message that names the nearest of `known`, or "" if none is near.
---@param typed string
---@param known string[]
function errors.did_you_mean(typed, known)
    local nearest, least = nil, max(2, #typed / 2) + 0.5
    for _, name in ipairs(known) do
        local distance = edit_distance(lower(typed), lower(name))
        if distance < least or (distance == least and nearest and name < nearest) then
            nearest, least = name, distance
        end
    end
    return nearest and format('; did you mean "%s"?', nearest) or ""
end

---@param map table
---@return string[]
function errors.sorted_keys(map)
    local list = {}
    for name in next, map do list[#list + 1] = tostring(name) end
    sort(list)
    return list
end

---@param value any
---@return string
function errors.quoted(value)
    if type(value) == "string" then return format('"%s"', sub(value, 1, MOST_QUOTED)) end
    local is_plain = value == nil or type(value) == "number" or type(value) == "boolean"
    return is_plain and tostring(value) or "a " .. type(value)
end

---For what the adapter's function `from` has returned.
---@param from function
---@param why string
function errors.refuse_result(from, why)
    errors.refuse(format("%s:%d: %s", source, getinfo(from, "S").linedefined, why))
end

---@param from function
---@param what string
---@param value any
---@param wanted string
function errors.refuse_value(from, what, value, wanted)
    errors.refuse_result(from, format("%s is %s; it must be %s", what, errors.quoted(value), wanted))
end

-- Calling the adapter.

---An error is the adapter's mistake, unless `may_be_games` and the game's own code raised it.
---@param message any
---@param may_be_games? boolean
function errors.blame(message, may_be_games)
    local level, frame = 1, getinfo(1, "Sl")
    local is_games = false
    while frame and frame.source ~= "@" .. source do
        local is_ours = match(frame.source, "^@foothold/") or frame.what == "C"
        is_games = is_games or not is_ours
        level = level + 1
        frame = getinfo(level, "Sl")
    end
    if is_games and may_be_games then errors.threw(message, traceback()) end
    message = tostring(message)
    if sub(message, 1, #source + 1) ~= source .. ":" then
        message = format("%s:%s %s", source, frame and frame.currentline .. ":" or "", message)
    end
    errors.refuse(message)
end

local function blame_adapter(message)
    errors.blame(message, false)
end

function errors.blame_either(message)
    errors.blame(message, true)
end

---Calls a function of the adapter's, and returns its result.
---@param entry function
function errors.call(entry)
    return (select(2, xpcall(entry, blame_adapter)))
end

return errors
