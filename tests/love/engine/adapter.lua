-- Each level is a case. It asserts as it starts, and is then won by walking right.
local g = love.graphics
local cases = {}

local function wait(frames)
    for _ = 1, frames do foothold.step() end
end

local function raises(wanted, call, ...)
    local ok, message = pcall(call, ...)
    assert(not ok and message:find(wanted, 1, true), message or "no error")
end

local function new_wave(seconds)
    local bytes = 8000 * seconds
    local header = love.data.pack("string", "<c4I4c8I4I2I2I4I4I2I2c4I4", "RIFF", 36 + bytes,
        "WAVEfmt ", 16, 1, 1, 8000, 8000, 1, 8, "data", bytes)
    return love.filesystem.newFileData(header .. ("\128"):rep(bytes), "tone.wav")
end

local function check_graphics()
    assert(is_loaded and g.getWidth() == 320 and g.getHeight() == 200 and not love.joystick)
    local image = g.newImage(love.image.newImageData(12, 5))
    local quad = g.newQuad(1, 2, 3, 4, image:getDimensions())
    assert(image:getWidth() == 12 and select(3, quad:getViewport()) == 3)
    assert(g.newCanvas():getHeight() == 200)
    local font = g.newFont(20)
    assert(font:getWidth("WW") > 2 * font:getWidth("ii"))
    assert(g.newText(font, "WW"):getWidth() == font:getWidth("WW"))
    g.push()
    g.translate(10, 0)
    g.scale(2)
    assert(g.transformPoint(3, 0) == 16)
    g.pop()

    g.draw(image, quad, 0, 0)
    raises("Drawable expected, got nil", g.draw, nil, 0, 0)
    raises("Quad expected", g.draw, image, nil, 0, 0)
    raises("number expected, got table", g.draw, image, quad, 0, {})
    raises("Invalid draw mode", g.rectangle, "full", 0, 0, 1, 1)
    raises("number expected, got nil", g.circle, "fill", 0, nil, 1)
    raises("UTF-8", g.print, "\255")
    raises("string expected, got nil", g.print, nil)
    raises("Minimum stack depth", g.pop)
    image:release()
    raises("released", g.draw, image)

    local shader = g.newShader([[
        #define LIGHTS 2
        const int TWICE = LIGHTS * 2;
        struct Light { vec2 at; float power; };
        extern Light lights[LIGHTS];
        extern number a = max(1.0, 2.0), b[TWICE]; // extern number c;
        vec4 effect(vec4 color, Image t, vec2 uv, vec2 at) { return color * a * b[3] * lights[1].power; }
    ]])
    shader:send("lights[1].at", {1, 2})
    shader:send("b", 1, 2, 3, 4)
    assert(shader:hasUniform("a"))
    raises("'c' does not exist", shader.send, shader, "c", 1)
    raises("Error validating", g.newShader, "vec4 effect(vec4 c, Image t, vec2 u, vec2 s) { no }")
    g.newImage(g.newCanvas(4, 4):newImageData())
end

local function check_keys()
    foothold.step({jump = true})
    assert(love.keyboard.isDown("q", "space") and not love.keyboard.isDown({"q"}))
    assert(math.abs(dt - 1 / 60) < 1e-6)
    foothold.step()
    assert(table.concat(heard, ",") == "keypressed space space,textinput   nil,keyreleased space space")
    raises("Invalid key constant", love.keyboard.isDown, "spcae")
end

local function check_mouse()
    local held = {}
    heard, on_frame = {}, function() held[#held + 1] = tostring(love.mouse.isDown(2, 1)) end
    foothold.click(30, 20)
    assert(table.concat(heard, ",") == "mousemoved 30 20,mousepressed 30 20,mousereleased 30 20")
    assert(table.concat(held, ",") == "false,true,false" and love.mouse.getY() == 20)
    on_frame = nil
end

local function check_sounds()
    local once, looped = love.audio.newSource(new_wave(1), "static"), love.audio.newSource(new_wave(1), "stream")
    assert(once:getDuration() == 1 and once:clone():getType() == "static" and looped:getType() == "stream")
    looped:setLooping(true)
    looped:setPitch(2)
    love.audio.play(once, looped)
    wait(45)
    assert(once:isPlaying() and math.abs(once:tell() - 0.75) < 1e-3 and math.abs(looped:tell() - 0.5) < 1e-3)
    local paused = love.audio.pause()
    wait(30)
    assert(#paused == 2 and not once:isPlaying())
    love.audio.play(paused)
    wait(14)
    assert(once:isPlaying())
    wait(2)
    assert(not once:isPlaying() and love.audio.getActiveSourceCount() == 1)

    local queue = love.audio.newQueueableSource(8000, 8, 1)
    queue:queue(love.sound.newSoundData(2000, 8000, 8, 1))
    queue:play()
    wait(5)
    assert(queue:isPlaying())
    wait(25)
    assert(not queue:isPlaying())
end

function cases.truths()
    check_graphics()
    check_keys()
    check_mouse()
    check_sounds()
    local main = foothold.scope("main.lua")
    main.secret = main.secret + 1
    assert(tell_secret() == 8)
end

-- The player's y depends on a thread, a saved file, chance, the date and compiled code.
function cases.restless()
    local asks, answers = love.thread.newChannel(), love.thread.newChannel()
    love.thread.newThread([[
        local asks, answers = ...
        local sum = 0
        while true do sum = sum + asks:demand(); answers:push(sum) end
    ]]):start(asks, answers)
    love.filesystem.write("save", "0")
    function on_frame()
        asks:push(x)
        local sum = tonumber((love.filesystem.read("save"))) + answers:demand() + love.math.random(99) + os.time()
        for i = 1, x * 20 do sum = (sum * 3 + i) % 1009 end
        love.filesystem.write("save", tostring(sum))
        y = sum % 4
        has_compiled = x > 30 and require("jit.util").traceinfo(1) ~= nil
        assert(x <= 30 or has_compiled)
    end
end

function cases.crash()
    function on_frame() if x == 3 then fall_over(nil) end end
end

function cases.quit()
    function on_frame() if x == 3 then love.event.quit() end end
end

function cases.pixels()
    function on_frame() if x == 3 then y = g.newCanvas(4, 4):newImageData():getPixel(0, 0) end end
end

foothold.game({
    buttons = {right = "right", jump = "space"},
    start = function(level) cases[level]() end,
    observe = function()
        return {status = x >= 40 and "won" or "playing", player = {x = x, y = y or 0, w = 8, h = 8}}
    end,
})
