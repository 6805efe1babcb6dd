-- The player and the desktop, as the game meets them: a US keyboard on which only Foothold presses
-- keys, a mouse that only it clicks, no joystick, and a window that always has the focus. It is the
-- same headless and in a window, so that what is played in one replays in the other.

---@type Glue
local glue = ...

local NAMED_KEYS = "space return escape tab backspace delete insert home end pageup pagedown up down "
    .. "left right lshift rshift lctrl rctrl lalt ralt lgui rgui capslock kpenter pause"
-- LÖVE's names that SDL spells otherwise, which `foothold play` goes by.
local SDL_NAMES = {
    lshift = "Left Shift", rshift = "Right Shift", lctrl = "Left Ctrl", rctrl = "Right Ctrl",
    lalt = "Left Alt", ralt = "Right Alt", kpenter = "Keypad Enter",
}

local input = {modules = {}}
local down = {} -- by key, which on this keyboard is also its scancode
local x, y, is_clicked = 0, 0, false -- of the mouse
local pump_real_events

function input.key_names()
    local names = {}
    for name in string.gmatch(NAMED_KEYS, "%S+") do names[#names + 1] = name end
    return names
end

function input.find_key(name)
    if not love.keyboard or not love.event then
        glue.adapter.refuse("conf.lua turns love.keyboard or love.event off, so no key can be pressed")
    end
    return pcall(love.keyboard.getScancodeFromKey, name) and name or nil
end

function input.send_key(key, is_down)
    down[key] = is_down
    if not is_down then return love.event.push("keyreleased", key, key) end
    love.event.push("keypressed", key, key, false)
    local typed = key == "space" and " " or #key == 1 and key
    if typed and love.keyboard.hasTextInput() then
        love.event.push("textinput", (down.lshift or down.rshift) and string.upper(typed) or typed)
    end
end

---@param to_x integer
---@param to_y integer
---@param is_down boolean
function input.send_mouse(to_x, to_y, is_down)
    if is_down == is_clicked then
        love.event.push("mousemoved", to_x, to_y, to_x - x, to_y - y, false)
    else
        love.event.push(is_down and "mousepressed" or "mousereleased", to_x, to_y, 1, false, 1)
    end
    x, y, is_clicked = to_x, to_y, is_down
end

local function take_events()
    local events = {}
    for name, a, b, c, d, e, f in love.event.poll() do
        events[#events + 1] = {name, a, b, c, d, e, f}
    end
    return events
end

---In a window: tells what the player has done. The game's own events stay in the queue.
function input.tell_controls()
    local games = take_events()
    pump_real_events()
    for _, event in ipairs(take_events()) do
        local name, key = event[1], event[2]
        if name == "keypressed" or name == "keyreleased" then
            glue.tell("control",
                {name == "keypressed" and 1 or 0, event[4] and 1 or 0, glue.adapter.buttons_of(key)},
                SDL_NAMES[key] or key)
        elseif name == "quit" then
            glue.tell("control", nil, "closed")
        elseif name == "focus" and not key then
            glue.tell("control", nil, "unfocused")
        end
    end
    for _, event in ipairs(games) do love.event.push(unpack(event, 1, 7)) end
end

input.modules["love.event"] = function(event)
    pump_real_events = event.pump
    function event.pump() end
    function event.wait()
        glue.adapter.refuse("the game stops its loop until an event comes, by love.event.wait")
    end
end

-- `real` is asked about each name once, so that it raises its error for a wrong one.
local function any_is_down(real)
    local is_valid = {}
    return function(...)
        local first = ...
        if is_valid[first] and select("#", ...) == 1 then return down[first] or false end
        local keys, is_down = type(first) == "table" and first or {...}, false
        for i = 1, keys == first and #keys or select("#", ...) do
            if not is_valid[keys[i]] and not pcall(real, keys[i]) then return real(...) end
            is_valid[keys[i]] = true
            is_down = is_down or down[keys[i]] or false
        end
        return is_down
    end
end

input.modules["love.keyboard"] = function(keyboard)
    keyboard.isDown = any_is_down(keyboard.isDown)
    keyboard.isScancodeDown = any_is_down(keyboard.isScancodeDown)
end

input.modules["love.mouse"] = function(mouse)
    function mouse.getPosition() return x, y end
    function mouse.getX() return x end
    function mouse.getY() return y end
    function mouse.setPosition(to_x, to_y) x, y = to_x, to_y end
    function mouse.setX(to) x = to end
    function mouse.setY(to) y = to end
    function mouse.isDown(...)
        for _, button in ipairs(is_clicked and (type(...) == "table" and ... or {...}) or {}) do
            if button == 1 then return true end
        end
        return false
    end
    if glue.in_window then return end
    -- SDL's dummy driver has no cursors, for which LÖVE would raise an error.
    local cursor
    local function new_cursor(kind)
        return {
            getType = function() return type(kind) == "string" and kind or "image" end,
            type = function() return "Cursor" end,
            typeOf = function(_, name) return name == "Cursor" or name == "Object" end,
            release = function() return true end,
        }
    end
    mouse.getSystemCursor = new_cursor
    function mouse.newCursor() return new_cursor() end
    function mouse.setCursor(to) cursor = to end
    function mouse.getCursor() return cursor end
    function mouse.isCursorSupported() return true end
end

input.modules["love.joystick"] = function(joystick)
    function joystick.getJoysticks() return {} end
    function joystick.getJoystickCount() return 0 end
end

input.modules["love.window"] = function(window)
    function window.hasFocus() return true end
    window.hasMouseFocus, window.isVisible = window.hasFocus, window.hasFocus
    function window.showMessageBox(title, _, buttons)
        if type(buttons) ~= "table" then return true end
        glue.adapter.refuse(string.format(
            'the game asks "%s" by love.window.showMessageBox, which nobody can answer', title))
    end
end

input.modules["love.system"] = function(system)
    function system.openURL() return false end
end

return input
