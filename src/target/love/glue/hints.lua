-- Looks into the running game for what the reader of an error needs to know next.

---@type Glue
local glue = ...

local find, format, gmatch, gsub, lower, match =
    string.find, string.format, string.gmatch, string.gsub, string.lower, string.match

local MOST_TABLES, MOST_NAMED = 20000, 2

local hints = {}

-- How the adapter would name a member, or nil.
local function step_to(key)
    if type(key) == "number" then return format("[%.17g]", key) end
    if type(key) ~= "string" or find(key, "^_") then return nil end
    return find(key, "^%a[%w_]*$") and "." .. key or format("[%q]", key)
end

local function has_place(thing)
    return type(rawget(thing, "x")) == "number" or rawget(thing, "pos") or rawget(thing, "position")
        or rawget(thing, "body") or rawget(thing, "collider")
end

-- How much it looks like the player; 0 if not at all.
local function rate(way, thing)
    if not has_place(thing) then return 0 end
    local name, jumps = lower(match(way, "[^.]*$")), false
    for key in next, thing do
        local field = type(key) == "string" and lower(key) or ""
        if find(field, "jump") or find(field, "ground") then jumps = true end
    end
    return ((find(name, "player$") or find(name, "hero$")) and 2 or 0) + (jumps and 1 or 0)
end

---The end of a message that says where the player seems to be. Breadth first, so that each table
---is reached by its shortest way. A file's locals are found as the upvalues of its functions.
function hints.find_player()
    local queue, seen = {}, {[_G] = true, [package] = true, [love] = true}
    local function add(way, value)
        local is_open = type(value) == "table" or type(value) == "function"
        if not is_open or seen[value] or #queue == MOST_TABLES then return end
        seen[value], queue[#queue + 1] = true, {way, value}
    end
    local function add_members(way, owner)
        local steps, values = {}, {}
        for key, value in next, owner do
            local step = (type(value) == "table" or type(value) == "function") and step_to(key)
            if step then steps[#steps + 1], values[step] = step, value end
        end
        table.sort(steps)
        for _, step in ipairs(steps) do add(way .. step, values[step]) end
    end
    local function add_locals(closure)
        local file = match(debug.getinfo(closure, "S").source, "^@(.*%.lua)$")
        if not file or not love.filesystem.getInfo(file) then return end
        for index = 1, debug.getinfo(closure, "u").nups do
            local name, value = debug.getupvalue(closure, index)
            add(format("foothold.scope(%q).%s", file, name), value)
        end
    end
    add_members("_G", _G)
    for _, name in ipairs({"load", "update", "draw", "keypressed"}) do add("", love[name]) end
    local best, ways = 0, {}
    for _, each in ipairs(queue) do
        local way, value = each[1], each[2]
        if type(value) == "function" then
            add_locals(value)
        else
            local rating = rate(way, value)
            if rating > best then best, ways = rating, {} end
            if rating == best and #ways < MOST_NAMED then ways[#ways + 1] = gsub(way, "^_G%.", "") end
            add_members(way, value)
        end
    end
    if best == 0 then return "; no player is to be seen, so `start` may have to get past a menu" end
    return "; the player may be " .. table.concat(ways, " or ")
end

local function in_any_case(path)
    local found = ""
    for name in gmatch(path, "[^/]+") do
        local fit
        for _, item in ipairs(love.filesystem.getDirectoryItems(found)) do
            if item == name or not fit and lower(item) == lower(name) then fit = item end
        end
        if not fit then return nil end
        found = found == "" and fit or found .. "/" .. fit
    end
    return found
end

---The message of an error, less the places where Lua has looked for a module, and with the name of
---a missing file that Windows would have found.
function hints.explain(message)
    if type(message) ~= "string" then return message end
    local module = match(message, "module '([^']+)' not found:")
    local file = match(message, "Could not open file (.-)%. Does not exist")
    if module then
        message, file = match(message, "^.-' not found"), gsub(module, "%.", "/") .. ".lua"
    end
    local real = file and in_any_case(file)
    if not real or real == file then return message end
    return format('%s; there is "%s", which %s', gsub(message, "%.$", ""), real,
        glue.in_window and "`foothold play` needs exactly, even with windows_paths"
            or "windows_paths = true in foothold.ini would find")
end

return hints
