-- The API of an adapter that is written in Lua (include/foothold/adapter.lua), and the glue's side
-- of engine/tell.h, for every kind that has one. It runs in LuaJIT and in Lua 5.4.
--
-- A kind runs this chunk with its Engine as the argument, and gets an Adapter. It calls `load`
-- once, and `end_frame` at the end of each of the game's frames. The game keeps its own loop, so
-- `start` and `tick` are coroutines, which foothold.step suspends until the next frame has ended.
-- Each chunk of glue is named "@foothold/FILE", which keeps it out of a traceback.

---@class Engine
---@field tell fun(verb: string, numbers?: number[], words?: string): string
---@field run fun(file: string, ...): any runs another file of the glue, with these arguments
---@field find_key fun(name: string): any what stands for a key below, or nil if there is none
---@field key_names fun(): string[] to suggest one
---@field send_key fun(key: any, down: boolean) for the game's next frame
---@field send_mouse fun(x: integer, y: integer, down: boolean) its left button, or else it moves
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
local abs, floor, format, gmatch, gsub, match, sub =
    math.abs, math.floor, string.format, string.gmatch, string.gsub, string.match, string.sub

local errors = engine.run("errors.lua", engine) ---@type Errors
local tell, source = engine.tell, errors.source
local call, quoted, sorted_keys = errors.call, errors.quoted, errors.sorted_keys

local MOST_BUTTONS, MOST_ABSENT_SECONDS, MOST_PIXELS = 32, 10, 1e6
local GAME_FIELDS = {
    name = "string", tick_hz = "number", y_up = "boolean", buttons = "table", levels = "table",
    start = "function", tick = "function", observe = "function", key = "function",
    camera = "function", targets = "function",
}

---@class Adapter
local adapter = {refuse = errors.refuse, threw = errors.threw, did_you_mean = errors.did_you_mean}
local game ---@type foothold.Game
local view ---@type View
local names, keys = {}, {} -- of the buttons
local held = 0

-- Buttons.

local function find_key(name, what)
    if type(name) ~= "string" then
        error(format('%s is %s; it must name a key, such as "space"', what, quoted(name)), 0)
    end
    return engine.find_key(name)
        or error(format("%s is %s, which is no key%s", what, quoted(name),
            errors.did_you_mean(name, engine.key_names())), 0)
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
                errors.did_you_mean(field, sorted_keys(GAME_FIELDS))), 0)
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
    game, view = description, engine.run("view.lua", engine, errors, description)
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
                errors.did_you_mean(tostring(name), names)), 0)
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

---The mouse comes first, since many a menu acts on what was under it in the frame before.
---@param x number
---@param y number
function foothold.click(x, y)
    if is_playing or not task or running() ~= task then
        error("foothold.click works only in `start`", 0)
    end
    local is_place = type(x) == "number" and type(y) == "number" and abs(x) + abs(y) < MOST_PIXELS
    if not is_place then error("foothold.click takes an x and a y, in the window's pixels", 0) end
    for _, down in ipairs({false, true, false}) do
        engine.send_mouse(floor(x), floor(y), down)
        yield()
    end
end

---Runs the user's adapter, with `globals` as its own, to which it adds `foothold`.
---@param globals table
function adapter.load(globals)
    local file, why = open(tell("ask", nil, "adapter"), "rb")
    local text = file and file:read("*a")
    if file then file:close() end
    if not text then return errors.refuse(why or source .. ": it cannot be read") end
    rawset(globals, "foothold", foothold)
    text = gsub(text, "^\239\187\191", "")
    local chunk, mistake = load(text, "@" .. source, "t", globals)
    if not chunk then return errors.refuse(tostring(mistake)) end
    call(chunk)
    if not game then errors.refuse(source .. ": it must call foothold.game") end
end

-- The run.

local function run_task()
    local _, has_returned = resume(task)
    if has_returned then task = nil end
end

local function begin_task(entry, first, second)
    task = create(function()
        xpcall(entry, errors.blame_either, first, second)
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

local function draw(command)
    engine.draw(command == "draw 1", game.camera and call(view.camera), view.player())
end

-- Answers the host until it wants another frame, and returns that command.
local function serve()
    local command = view.tell()
    while true do
        local verb = sub(command, 1, 4)
        if verb == "key" then
            command = tell("key", nil, call(view.key))
        elseif verb == "list" then
            call(view.tell_targets)
            command = tell("listed")
        elseif verb == "draw" and not engine.look then
            draw(command)
            command = view.tell()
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
    if not engine.find_player then return call(view.observe) end
    frames_absent = frames_absent + 1
    local is_fine, seen = pcall(game.observe)
    if is_fine and (type(seen) ~= "table" or seen.player) then return call(view.observe) end
    if frames_absent < MOST_ABSENT_SECONDS * tick_hz() then return is_fine and call(view.observe) end
    hint = hint or engine.find_player()
    local function blame(message) errors.blame(tostring(message) .. hint) end
    return (select(2, xpcall(view.observe, blame)))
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
    if task and is_playing then errors.refuse_result(game.tick, "tick may let only one frame pass") end
    if task then return tell("wait", nil, "`start` waits for something that does not happen") end
    if not is_playing and not has_player() then
        return tell("wait", nil, "observe().player is still nil" .. (hint or ""))
    end
    if is_playing and not drawing then call(view.observe) end
    is_playing = true
    local command = serve()
    if sub(command, 1, 4) == "draw" then
        drawing, foothold.drawing = command, true
        engine.look(view.player())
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
