-- The API of an adapter that is written in Lua (include/foothold/adapter.lua), and the glue's side
-- of engine/tell.h, for every kind that has one. It runs in LuaJIT and in Lua 5.4.
--
-- A kind runs this chunk with its Engine as the argument, and gets an Adapter. It calls `load`
-- once, and `end_frame` at the end of each of the game's frames. The game keeps its own loop, so
-- `start` and `tick` are coroutines, which foothold.step suspends until the next frame has ended.
-- Each chunk of glue is named "@foothold/FILE", which keeps it out of a traceback.

---@class Engine
---@field tell fun(verb: string, numbers?: number[], words?: string): string
---@field find_key fun(name: string): any what stands for a key below, or nil if there is none
---@field key_names fun(): string[] to suggest one
---@field send_key fun(key: any, down: boolean) for the game's next frame
---@field scope fun(...): any foothold.scope
---@field params fun(): [string, number, integer][] name, default and fh_param_type
---@field draw? fun(whole_level: boolean, camera: foothold.Box?, player: foothold.Box) tells shapes
---@field look? fun(player: foothold.Box) if present, `draw` is of one more frame, which this begins
---@field show? fun(microseconds: number, title: string) in a window; tells each "control"
---@field box? fun(value: any): number?, number?, number?, number? of a value that is no table
---@field find_player? fun(): string the end of a message that says where it seems to be
---@field tick_hz? number the game's own rate, if the adapter gives none
---@field ignores_display? boolean it keeps that rate by itself, with no vsync
---@field name? fun(): string? the game's, if the adapter gives none

---@type Engine
local engine = ...

-- A game may share these tables, and change them.
local error, ipairs, next, select, tonumber, tostring, type, xpcall =
    error, ipairs, next, select, tonumber, tostring, type, xpcall
local load, pcall, rawset, open = load, pcall, rawset, io.open
local create, resume, running, yield =
    coroutine.create, coroutine.resume, coroutine.running, coroutine.yield
local getinfo, traceback = debug.getinfo, debug.traceback
local floor, max, min = math.floor, math.max, math.min
local byte, format, gmatch, gsub, lower, match, sub =
    string.byte, string.format, string.gmatch, string.gsub, string.lower, string.match, string.sub
local concat, sort = table.concat, table.sort
local tell = engine.tell

local MOST_BUTTONS, DEEPEST_FACTS, MOST_QUOTED, MOST_ABSENT_SECONDS = 32, 32, 80, 10
local STATUSES = {playing = 0, won = 1, dead = 2}
local GAME_FIELDS = {
    name = "string", tick_hz = "number", y_up = "boolean", buttons = "table", levels = "table",
    start = "function", tick = "function", observe = "function", key = "function",
    camera = "function", targets = "function",
}
-- Each with its place among the numbers of a view.
local VIEW_FIELDS = {
    status = 1, player = 2, grounded = 6, vx = 7, vy = 8, room = 9, resource = 10, bounds = 11,
    goal = 15, ticks = 19, mode = 0, broken = 0,
}
local TARGET_FIELDS = {name = true, box = true, taken = true}

---@class Adapter
local adapter = {}
local source = tell("ask", nil, "source")
local game ---@type foothold.Game
local names, keys = {}, {} -- of the buttons
local held = 0

-- Refusals.

---Ends the process: the game cannot be checked.
---@param why string
function adapter.refuse(why)
    tell("refuse", nil, why)
    error(why, 0)
end

---Ends the process: the game has raised an error.
---@param message any
---@param stack string from debug.traceback
function adapter.threw(message, stack)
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
function adapter.did_you_mean(typed, known)
    local nearest, least = nil, max(2, #typed / 2) + 0.5
    for _, name in ipairs(known) do
        local distance = edit_distance(lower(typed), lower(name))
        if distance < least or (distance == least and nearest and name < nearest) then
            nearest, least = name, distance
        end
    end
    return nearest and format('; did you mean "%s"?', nearest) or ""
end

local function sorted_keys(map)
    local list = {}
    for name in next, map do list[#list + 1] = tostring(name) end
    sort(list)
    return list
end

local function quoted(value)
    if type(value) == "string" then return format('"%s"', sub(value, 1, MOST_QUOTED)) end
    local is_plain = value == nil or type(value) == "number" or type(value) == "boolean"
    return is_plain and tostring(value) or "a " .. type(value)
end

-- For what the adapter's function `from` has returned.
local function refuse_result(from, why)
    adapter.refuse(format("%s:%d: %s", source, getinfo(from, "S").linedefined, why))
end

local function refuse_value(from, what, value, wanted)
    refuse_result(from, format("%s is %s; it must be %s", what, quoted(value), wanted))
end

-- Calling the adapter.

-- An error is the adapter's mistake, unless `may_be_games` and the game's own code raised it.
local function blame(message, may_be_games)
    local level, frame = 1, getinfo(1, "Sl")
    local is_games = false
    while frame and frame.source ~= "@" .. source do
        local is_ours = match(frame.source, "^@foothold/") or frame.what == "C"
        is_games = is_games or not is_ours
        level = level + 1
        frame = getinfo(level, "Sl")
    end
    if is_games and may_be_games then adapter.threw(message, traceback()) end
    message = tostring(message)
    if sub(message, 1, #source + 1) ~= source .. ":" then
        message = format("%s:%s %s", source, frame and frame.currentline .. ":" or "", message)
    end
    adapter.refuse(message)
end

local function blame_adapter(message)
    blame(message, false)
end

local function blame_either(message)
    blame(message, true)
end

local function call(entry)
    return (select(2, xpcall(entry, blame_adapter)))
end

-- Buttons.

local function find_key(name, what)
    if type(name) ~= "string" then
        error(format('%s is %s; it must name a key, such as "space"', what, quoted(name)), 0)
    end
    return engine.find_key(name)
        or error(format("%s is %s, which is no key%s", what, quoted(name),
            adapter.did_you_mean(name, engine.key_names())), 0)
end

local function has_button(mask, index)
    return floor(mask / 2 ^ (index - 1)) % 2 == 1
end

local function hold(mask)
    if mask == held then return end
    for i = 1, #keys do
        local down = has_button(mask, i)
        if down ~= has_button(held, i) then engine.send_key(keys[i], down) end
    end
    held = mask
end

---The mask of the buttons that a key is.
function adapter.buttons_of(key)
    local mask = 0
    for i = 1, #keys do
        if keys[i] == key then mask = mask + 2 ^ (i - 1) end
    end
    return mask
end

-- What the adapter is given.

local foothold = {scope = engine.scope, drawing = tell("ask", nil, "window") ~= ""}
local task -- the coroutine of a `start` or a `tick` that has not returned
local is_playing = false

---@param description foothold.Game
function foothold.game(description)
    if game then error("foothold.game is called twice", 0) end
    if type(description) ~= "table" then error("foothold.game takes a table", 0) end
    if description["TODO"] then
        error("it is not filled in yet; do its TODOs, then delete its TODO field", 0)
    end
    for _, field in ipairs(sorted_keys(description)) do
        local wanted, value = GAME_FIELDS[field], description[field]
        if not wanted then
            error(format('foothold.game has no field "%s"%s', field,
                adapter.did_you_mean(field, sorted_keys(GAME_FIELDS))), 0)
        elseif type(value) ~= wanted then
            error(format("%s is %s; it must be a %s", field, quoted(value), wanted), 0)
        end
    end
    if not description.observe then error("foothold.game needs an `observe` function", 0) end
    local hz = description.tick_hz or 1
    if not (hz > 0 and hz < math.huge) then error("tick_hz must be more than 0", 0) end
    for index, level in next, description.levels or {} do
        if type(index) ~= "number" or (type(level) ~= "string" and type(level) ~= "number") then
            error('levels must be a list of names or numbers, such as {"1-1", "1-2"}', 0)
        end
    end
    local buttons = description.buttons or {}
    names = sorted_keys(buttons) -- a table has no order of its own
    if #names == 0 or #names > MOST_BUTTONS or buttons[1] then
        error(format('foothold.game needs 1 to %d buttons, such as buttons = {jump = "space"}',
            MOST_BUTTONS), 0)
    end
    for i, name in ipairs(names) do
        keys[i] = find_key(buttons[name], format('the button "%s"', name))
    end
    game = description
end

local function check_may_step(what)
    if not task or running() ~= task then error(what .. " works only in `start` or `tick`", 0) end
end

---@param down? table<string, boolean>
function foothold.step(down)
    check_may_step("foothold.step")
    if down ~= nil and type(down) ~= "table" then
        error(format("foothold.step was given %s; it takes buttons, such as {right = true}",
            quoted(down)), 0)
    end
    local mask = 0
    for name in next, down or {} do
        if not game.buttons[name] then
            error(format("foothold.step was given %s, which is not a button%s", quoted(name),
                adapter.did_you_mean(tostring(name), names)), 0)
        end
    end
    for i, name in ipairs(names) do
        if down and down[name] then mask = mask + 2 ^ (i - 1) end
    end
    hold(mask)
    yield()
end

---@param name string
function foothold.press(name)
    check_may_step("foothold.press")
    local key = find_key(name, "what foothold.press was given")
    engine.send_key(key, true)
    yield()
    engine.send_key(key, false)
    if not is_playing then yield() end
end

---Runs the user's adapter, with `globals` as its own, to which it adds `foothold`.
---@param globals table
function adapter.load(globals)
    local file, why = open(tell("ask", nil, "adapter"), "rb")
    local text = file and file:read("*a")
    if file then file:close() end
    if not text then return adapter.refuse(why or source .. ": it cannot be read") end
    rawset(globals, "foothold", foothold)
    text = gsub(text, "^\239\187\191", "")
    local chunk, mistake = load(text, "@" .. source, "t", globals)
    if not chunk then return adapter.refuse(tostring(mistake)) end
    call(chunk)
    if not game then adapter.refuse(source .. ": it must call foothold.game") end
end

-- Views.

local view, mode, broken = {}, "", nil
for i = 1, VIEW_FIELDS.ticks do view[i] = 0 end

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
    view[VIEW_FIELDS[field]] = value or 0
end

local function put_box(at, value, what)
    local x, y, w, h = 0, 0, 0, 0
    if value then x, y, w, h = box_of(value, game.observe, what) end
    view[at], view[at + 1], view[at + 2], view[at + 3] = x, y, w, h
end

-- Returns whether there is a player. One that has gone stays where it was last seen.
local function observe()
    local seen = game.observe()
    if type(seen) ~= "table" then
        refuse_value(game.observe, "what observe() returns", seen,
            "a table with a status and a player")
    end
    for field in next, seen do
        if not VIEW_FIELDS[field] then
            refuse_result(game.observe, format("observe() has no field %s%s", quoted(field),
                adapter.did_you_mean(tostring(field), sorted_keys(VIEW_FIELDS))))
        end
    end
    view[VIEW_FIELDS.status] = STATUSES[seen.status]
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

local function tell_view()
    if broken then tell("broken", nil, broken) end
    return tell("view", view, mode)
end

local function key()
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
local function tell_targets()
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

local function camera()
    local x, y, w, h = box_of(game.camera(), game.camera, "camera()")
    return {x = x, y = y, w = w, h = h}
end

-- The run.

local function run_task()
    local _, has_returned = resume(task)
    if has_returned then task = nil end
end

local function begin_task(entry, first, second)
    task = create(function()
        xpcall(entry, blame_either, first, second)
        return true
    end)
    run_task()
end

local function tick_hz()
    return game.tick_hz or engine.tick_hz or 60
end

local function describe(level)
    local function flag(value) return value and 1 or 0 end
    -- A `tick` of the adapter's own may feed the game in a way that a display's frames would miss.
    local has_frame = not game.tick
    tell("game", {tick_hz(), flag(game.y_up), flag(game.key), flag(has_frame),
        flag(engine.draw), 0, flag(engine.look), flag(engine.ignores_display), flag(game.targets)},
        game.name or engine.name and engine.name() or "")
    for _, name in ipairs(names) do tell("button", nil, name) end
    if level ~= "" then return end
    for _, name in ipairs(game.levels or {}) do tell("level", nil, tostring(name)) end
    for _, param in ipairs(engine.params()) do tell("param", {param[2], param[3]}, param[1]) end
end

local function player_box()
    local at = VIEW_FIELDS.player
    return {x = view[at], y = view[at + 1], w = view[at + 2], h = view[at + 3]}
end

local function draw(command)
    engine.draw(command == "draw 1", game.camera and call(camera), player_box())
end

-- Answers the host until it wants another frame, and returns that command.
local function serve()
    local command = tell_view()
    while true do
        local verb = sub(command, 1, 4)
        if verb == "key" then
            command = tell("key", nil, call(key))
        elseif verb == "list" then
            call(tell_targets)
            command = tell("listed")
        elseif verb == "draw" and not engine.look then
            draw(command)
            command = tell_view()
        elseif verb == "show" then
            local microseconds, title = match(command, "^show (%d+) ?(.*)")
            engine.show(tonumber(microseconds) or 0, title)
            command = tell("shown")
        else
            return command
        end
    end
end

local frames_absent, hint = 0, nil

-- Returns whether the level has begun. What `observe` reads may not exist until a title or a fade
-- has passed, so for a while it may fail.
local function has_player()
    if not engine.find_player then return call(observe) end
    frames_absent = frames_absent + 1
    local is_fine, seen = pcall(game.observe)
    if is_fine and (type(seen) ~= "table" or seen.player) then return call(observe) end
    if frames_absent < MOST_ABSENT_SECONDS * tick_hz() then return is_fine and call(observe) end
    hint = hint or engine.find_player()
    return (select(2, xpcall(observe, function(message) blame(tostring(message) .. hint) end)))
end

local is_described, is_answering = false, false
local drawing -- the command for which this frame was run; the host then puts everything back

local function answer_frame()
    if drawing then
        draw(drawing)
    elseif not is_described then
        is_described = true
        local level = tell("ask", nil, "level")
        describe(level)
        tell("loaded")
        if game.start then begin_task(game.start, level, tonumber(tell("ask", nil, "seed"))) end
    elseif task then
        run_task()
    end
    if task and is_playing then refuse_result(game.tick, "tick may let only one frame pass") end
    if task then return tell("wait", nil, "`start` waits for something that does not happen") end
    if not is_playing and not has_player() then
        return tell("wait", nil, "observe().player is still nil" .. (hint or ""))
    end
    if is_playing and not drawing then call(observe) end
    is_playing = true
    local command = serve()
    if sub(command, 1, 4) == "draw" then
        drawing, foothold.drawing = command, true
        engine.look(player_box())
    elseif game.tick then
        local mask, down = tonumber(sub(command, 6)), {}
        for i, name in ipairs(names) do down[name] = has_button(mask, i) end
        begin_task(game.tick, down)
    elseif sub(command, 1, 4) == "tick" then
        hold(tonumber(sub(command, 6)))
    else
        for mask in gmatch(command, "%d+") do hold(tonumber(mask)) end
    end
end

---The game has finished a frame. Returns when it is to run the next, whose keys have been sent.
function adapter.end_frame()
    -- The adapter has called game code that shows a frame of its own, such as a loading screen.
    if is_answering then
        if not is_playing then tell("wait", nil, "`start` has called a function that does not return") end
        return
    end
    is_answering = true
    answer_frame()
    is_answering = false
end

---Whether the level has begun.
function adapter.is_playing()
    return is_playing
end

return adapter
