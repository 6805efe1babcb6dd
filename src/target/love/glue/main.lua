-- The first script that LÖVE runs under Foothold. LÖVE then boots as it always does, and the
-- game's own love.run keeps the loop. A frame ends at love.graphics.present.

local ffi = require("ffi")
ffi.cdef([[
    const char *foothold_tell(const char *verb, const double *numbers, size_t count, const char *words);
    const char *foothold_love_glue(const char *name);
]])

local C, new_numbers, c_string = ffi.C, ffi.typeof("double[?]"), ffi.string
local assert, loadstring, setfenv, traceback, type, xpcall =
    assert, loadstring, setfenv, debug.traceback, type, xpcall
local MOST_NUMBERS = 32
local buffer = new_numbers(MOST_NUMBERS)

local function tell(verb, numbers, words)
    local count = numbers and #numbers or 0
    for i = 1, count do buffer[i - 1] = numbers[i] end
    return c_string(C.foothold_tell(verb, buffer, count, words))
end

-- The glue has its own copy of the standard library, since games add to it and replace parts.
local standard = {}
for name, value in pairs(_G) do
    standard[name] = value
    if name == "string" or name == "table" or name == "math" or name == "io" then
        standard[name] = {}
        for member, entry in pairs(value) do standard[name][member] = entry end
    end
end

---@class Glue
local glue = {tell = tell, in_window = tell("ask", nil, "window") ~= ""}

---Runs another file of the glue, with these arguments.
function glue.run(name, ...)
    local chunk = assert(loadstring(c_string(C.foothold_love_glue(name)), "@foothold/" .. name))
    return setfenv(chunk, standard)(...)
end

-- LÖVE leaves out the modules that conf.lua turns off, and a game may require them later.
local function after_opening(module, change)
    local open = package.preload[module]
    package.preload[module] = function(...)
        local opened = open(...)
        change(opened)
        return opened
    end
end

-- A step is the difference of two times, whose last bits would depend on how late it is.
local function even_out_steps(timer)
    local floor, step, get_delta = math.floor, timer.step, timer.getDelta
    function timer.step() return floor(step() * 1e9 + 0.5) / 1e9 end
    function timer.getDelta() return floor(get_delta() * 1e9 + 0.5) / 1e9 end
end

local function enter(love)
    standard.love = love
    local input, graphics, scripts =
        glue.run("input.lua", glue), glue.run("graphics.lua", glue), glue.run("scripts.lua", glue)
    local title, usual_run = nil, love.run
    local engine = {
        tell = tell,
        run = glue.run,
        find_key = input.find_key,
        key_names = input.key_names,
        send_key = input.send_key,
        send_mouse = input.send_mouse,
        scope = scripts.scope,
        params = scripts.params,
        look = graphics.look,
        draw = graphics.draw,
        box = glue.run("bodies.lua"),
        find_player = function() return glue.run("hints.lua", glue).find_player() end,
        name = function() return title end,
        show = function(_, caption)
            graphics.show(caption)
            input.tell_controls()
        end,
    }
    local adapter = glue.run("adapter.lua", engine)
    glue.adapter = adapter
    if love._version_major ~= 11 then
        adapter.refuse("Foothold runs LÖVE 11, and this is " .. love._version)
    end

    after_opening("love.graphics", graphics.open)
    after_opening("love.audio", glue.run("audio.lua", glue))
    if not glue.in_window then after_opening("love.audio", glue.run("static_sources.lua")) end
    after_opening("love.timer", even_out_steps)
    for module, change in pairs(input.modules) do after_opening(module, change) end

    -- A loading screen that love.load shows is no frame of the game's.
    local is_loading = true
    function glue.end_frame()
        if is_loading then return end
        if not title then
            title = love.window.getTitle()
            -- LÖVE's own loop has nothing but the display to keep its rate.
            engine.ignores_display = love.window.getVSync and love.window.getVSync() == 0
                and love.run ~= usual_run
        end
        adapter.end_frame()
    end

    local function load_adapter()
        if not love.graphics then
            adapter.refuse("conf.lua turns love.graphics off, and a tick ends at its `present`")
        end
        adapter.load(_G)
        local load = love.load
        is_loading = false
        if type(load) ~= "function" then return end
        function love.load(...)
            is_loading = true
            load(...)
            is_loading = false
        end
    end

    -- The game's own error handler would only show the error, and wait for the player to quit.
    local function on_error(message)
        local stack = traceback()
        adapter.threw(glue.run("hints.lua", glue).explain(message), stack)
    end

    -- All that LÖVE's boot script calls, it calls through this: love.boot, love.init, love.run, and
    -- then the function that love.run has returned, once a frame.
    return function(entry)
        if entry == love.boot then
            xpcall(entry, on_error)
            scripts.open()
            return true
        elseif entry == love.init then
            xpcall(entry, on_error)
            load_adapter()
            return true
        end
        local is_run = entry == love.run
        local _, result = xpcall(entry, on_error)
        if is_run and type(result) == "function" or not is_run and not result then
            return true, result
        end
        if result == "restart" then
            adapter.refuse('the game restarts LÖVE, by love.event.quit("restart"); have observe() '
                .. "end the run before that")
        end
        tell("threw", nil, "quit")
    end
end

local require = require
function _G.require(name)
    local module = require(name)
    if name ~= "love.boot" then return module end
    _G.require = require
    return setfenv(module, setmetatable({xpcall = enter(require("love"))}, {__index = _G}))
end
