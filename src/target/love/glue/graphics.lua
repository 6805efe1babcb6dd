-- love.graphics is the real one, on an OpenGL that draws nothing (engine/gl). This makes it cheap:
-- while nobody looks, a drawing call whose arguments are plainly right returns at once. Any other
-- goes on to LÖVE, which raises its own error.

---@type Glue
local glue = ...

local ffi = require("ffi")
ffi.cdef([[
    void foothold_love_look(void);
    void foothold_love_mark(bool on);
    void foothold_love_backdrop(bool on);
    void foothold_love_draw(const double *camera, const double *player, bool translates,
        bool has_scrolled);
]])

local getmetatable, select, type = getmetatable, select, type
-- How far from the middle of the player's box its picture may be drawn, in sizes of that box.
local FARTHEST_PLAYER = 2.5

local graphics = {}
local real = {}
local frame, has_new_frame = 0, false
local is_skipping = not glue.in_window
local target -- the canvas that is drawn on, or nil
local player, nearest -- while looking: its box, and how near to that anything has been drawn

-- Skipping.

local function is_optional(value)
    return value == nil or type(value) == "number"
end

local function are_optional(a, b, c, d, e, f, g, h, i)
    return is_optional(a) and is_optional(b) and is_optional(c) and is_optional(d) and is_optional(e)
        and is_optional(f) and is_optional(g) and is_optional(h) and is_optional(i)
end

local function is_shape(mode, a, b, c, d)
    return (mode == "fill" or mode == "line") and type(a) == "number" and type(b) == "number"
        and type(c) == "number" and type(d) == "number"
end

local function is_plain_text(text)
    return type(text) == "number" or type(text) == "string" and not string.find(text, "[\128-\255]")
end

local ALIGNMENTS = {left = true, center = true, right = true, justify = true}

-- By function: whether LÖVE is sure to take these arguments.
local function make_checks(types)
    local kinds = {[types.Image] = "texture", [types.Canvas] = "texture", [types.Quad] = "quad"}
    for _, name in ipairs({"SpriteBatch", "Text", "ParticleSystem", "Mesh"}) do
        kinds[types[name]] = "drawable"
    end
    local released = setmetatable({}, {__mode = "k"})
    for methods in pairs(kinds) do
        local release = methods.release
        function methods.release(object)
            released[object] = true
            return release(object)
        end
    end
    local function kind_of(object)
        return type(object) == "userdata" and not released[object] and kinds[getmetatable(object)]
    end

    local checks = {}

    function checks.draw(drawable, a, b, c, d, e, f, g, h, i, j)
        local kind = drawable ~= target and kind_of(drawable)
        if type(a) == "number" or a == nil and b == nil then
            return kind and kind ~= "quad" and are_optional(b, c, d, e, f, g, h, i)
        end
        return kind == "texture" and kind_of(a) == "quad" and are_optional(b, c, d, e, f, g, h, i, j)
    end

    function checks.rectangle(mode, x, y, w, h, rx, ry, segments)
        return is_shape(mode, x, y, w, h) and are_optional(rx, ry, segments)
    end

    function checks.circle(mode, x, y, radius, segments)
        return is_shape(mode, x, y, radius, segments or 0)
    end

    function checks.ellipse(mode, x, y, rx, ry, segments)
        return is_shape(mode, x, y, rx, ry) and is_optional(segments)
    end

    function checks.line(x1, y1, x2, y2, more)
        return is_shape("line", x1, y1, x2, y2) and more == nil
    end

    function checks.print(text, ...)
        return is_plain_text(text) and are_optional(...)
    end

    function checks.printf(text, x, y, limit, align, ...)
        return is_plain_text(text) and is_shape("fill", x, y, limit, 0)
            and (align == nil or ALIGNMENTS[align]) and are_optional(...)
    end

    return checks
end

-- A canvas that is drawn on in every frame will be so in the picture's. Any other is painted now.
local last_frames = setmetatable({}, {__mode = "k"})

local function note_canvas(canvas)
    target = canvas
    local frames = canvas and (last_frames[canvas] or {})
    if frames and frames.last ~= frame then
        frames.is_redrawn, frames.last = frames.last == frame - 1, frame
        last_frames[canvas] = frames
    end
    is_skipping = not glue.in_window and not player and (not frames or frames.is_redrawn)
end

-- The camera. The transform under which something is drawn at the player's own coordinates is the
-- one from the world to the screen.

local function is_unmoved()
    local x, y = real.transformPoint(0, 0)
    return x == 0 and y == 0
end

local function is_untransformed()
    return is_unmoved() and real.transformPoint(1, 0) == 1
end

local function is_a(kind, drawn)
    return type(drawn) == "userdata" and drawn.typeOf and drawn:typeOf(kind)
end

local has_camera, has_scrolled, translates = false, false, false

-- Meters and messages would be repeated all over a map of the level.
local function is_overlay(name, drawn)
    if name == "print" or name == "printf" then return true end
    local is_canvas = is_a("Canvas", is_a("SpriteBatch", drawn) and drawn:getTexture() or drawn)
    return has_camera and name ~= "translate" and not is_canvas and is_untransformed()
end

-- Of an image that comes before the camera has been applied.
local function draw_backdrop(...)
    real.flushBatch()
    ffi.C.foothold_love_backdrop(true)
    real.draw(...)
    real.flushBatch()
    ffi.C.foothold_love_backdrop(false)
end

local function note_place(x, y)
    if type(x) ~= "number" or type(y) ~= "number" then return end
    local distance = math.max(math.abs(x - player.x - player.w / 2) / player.w,
        math.abs(y - player.y - player.h / 2) / player.h)
    if distance > nearest or distance ~= distance then return end
    nearest, has_camera, has_scrolled = distance, not is_untransformed(), not is_unmoved()
    real.push("all")
    real.setBlendMode("alpha")
    real.flushBatch()
    ffi.C.foothold_love_mark(true)
    real.rectangle("fill", player.x, player.y, player.w, player.h)
    real.flushBatch()
    ffi.C.foothold_love_mark(false)
    real.pop()
end

-- Of a drawing call: where among its arguments the x and y are.
local function place_in(name, ...)
    local first = (name == "line" or name == "translate") and 1 or 2
    if name == "draw" and type((select(2, ...))) == "userdata" then first = 3 end
    if name == "polygon" and type((select(2, ...))) == "table" then return unpack(select(2, ...), 1, 2) end
    return select(first, ...)
end

local function pass_box(box)
    return box and ffi.new("double[4]", box.x, box.y, box.w, box.h)
end

---The picture is of the frame that comes next.
function graphics.look(box)
    player, nearest = box, FARTHEST_PLAYER
    note_canvas(target)
    ffi.C.foothold_love_look()
end

function graphics.draw(_, camera)
    ffi.C.foothold_love_draw(pass_box(camera), pass_box(player), translates, has_scrolled)
end

---In a window: puts the last frame on the screen.
function graphics.show(title)
    if title ~= love.window.getTitle() then love.window.setTitle(title) end
    if has_new_frame then real.present() end
    has_new_frame = false
end

-- Pixels that nothing has drawn. A game may pass them on, to an image or a file, but not read them.

local undrawn -- by ImageData

local function refuse_reading(what)
    local caller = debug.getinfo(3, "Sl")
    glue.adapter.refuse(string.format("%s:%d: the game reads the pixels of a canvas or of the "
        .. "screen (%s), and Foothold draws none", caller.short_src, caller.currentline, what))
end

local function guard(pixels)
    if not undrawn then
        undrawn = setmetatable({}, {__mode = "k"})
        local methods = getmetatable(pixels)
        for _, name in ipairs({"getPixel", "mapPixel", "getString", "getPointer", "getFFIPointer"}) do
            local method = methods[name]
            methods[name] = function(self, ...)
                if undrawn[self] then refuse_reading("ImageData:" .. name) end
                return method(self, ...)
            end
        end
        local paste, clone = methods.paste, methods.clone
        function methods.paste(self, from, ...)
            undrawn[self] = undrawn[self] or undrawn[from]
            return paste(self, from, ...)
        end
        function methods.clone(self)
            return undrawn[self] and guard(clone(self)) or clone(self)
        end
    end
    undrawn[pixels] = true
    return pixels
end

function graphics.open(module)
    for name, entry in pairs(module) do real[name] = entry end
    local types = debug.getregistry()

    function module.present()
        if glue.in_window and not real.getCanvas() then
            real.flushBatch()
            has_new_frame = true
        else
            real.present()
        end
        frame = frame + 1
        glue.end_frame()
    end

    local new_image_data = types.Canvas.newImageData
    function types.Canvas.newImageData(...)
        return guard(new_image_data(...))
    end

    function module.captureScreenshot(to)
        if type(to) == "userdata" then refuse_reading("love.graphics.captureScreenshot") end
        if type(to) ~= "function" then return real.captureScreenshot(to) end
        return real.captureScreenshot(function(pixels) to(guard(pixels)) end)
    end

    if glue.in_window then return end
    local checks = make_checks(types)
    for _, name in ipairs({"polygon", "translate"}) do checks[name] = function() return false end end
    for name, is_right in pairs(checks) do
        local entry = real[name]
        module[name] = function(...)
            if is_skipping and is_right(...) then return end
            if player then
                if is_overlay(name, ...) then return end
                translates = translates or name == "translate"
                note_place(place_in(name, ...))
                if is_a("Image", ...) and not translates then return draw_backdrop(...) end
            end
            return entry(...)
        end
    end

    local function find_canvas()
        local canvas = real.getCanvas()
        while type(canvas) == "table" do canvas = canvas[1] end
        if canvas ~= target then note_canvas(canvas) end
    end
    for _, name in ipairs({"setCanvas", "pop", "reset"}) do
        local entry = real[name]
        module[name] = function(...)
            local ok, message = pcall(entry, ...)
            if not ok then error(message, 2) end
            find_canvas()
        end
    end
    local render_to = types.Canvas.renderTo
    function types.Canvas.renderTo(canvas, ...)
        local before = target
        note_canvas(canvas)
        render_to(canvas, ...)
        note_canvas(before)
    end
end

return graphics
