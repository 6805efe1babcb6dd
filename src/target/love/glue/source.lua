-- Reads a Lua file, as far as parameters and foothold.scope need: its assignments, the names that
-- it reads, and the locals of the file itself. The file need not be valid; LÖVE will say if not.

jit.off(true, true) -- compiling a parser takes longer than running it

local byte, find, match, sub = string.byte, string.find, string.match, string.sub

---@class Assignment
---@field path string "speed", "Player.speed" or "tuning.jump.height". A table that is returned is "self".
---@field is_local boolean its first name is no global
---@field within string? the function that it is in
---@field first integer its value's place in the text
---@field last integer
---@field is_arithmetic boolean its value is only numbers, names and arithmetic
---@field is_argument boolean? it is passed to the function of love.physics that `path` names
---@field is_update any its value reads what it assigns

---@class Source
---@field assignments Assignment[]
---@field reads table<string, boolean> every name and string that is not only assigned to
---@field locals string[]
---@field ends_at integer where a statement may be added that sees all of those

local function set_of(words)
    local set = {}
    for word in string.gmatch(words, "%S+") do set[word] = true end
    return set
end

local KEYWORDS = set_of("and break do else elseif end false for function if in local nil not or "
    .. "repeat return then true until while")
local ARITHMETIC = set_of("+ - * / % ^")
local OPERATORS = set_of("+ - * / % ^ .. == ~= < <= > >= and or")
local BLOCK_ENDS = set_of("end else elseif until <end>")
local PHYSICS = set_of("applyForce applyLinearImpulse newWorld setGravity setGravityScale "
    .. "setLinearVelocity")
local PUNCTUATION = {} -- that is never the start of a longer token, by its byte
for mark in string.gmatch("(){}],;+*/", ".") do PUNCTUATION[byte(mark)] = mark end
local DOT, QUOTE, APOSTROPHE, BACKSLASH = byte(".\"'\\", 1, 4)

local function long_bracket_end(text, at)
    local equals = match(text, "^%[(=*)%[", at)
    return equals and (select(2, find(text, "]" .. equals .. "]", at, true)) or #text)
end

-- The kind of the token at or after `at`, and its first and last byte.
local function scan(text, at)
    local name_at, name, after = match(text, "^%s*()([%a_\128-\255][%w_\128-\255]*)()", at)
    if name then return KEYWORDS[name] and name or "<name>", name_at, after - 1 end
    at = find(text, "%S", at)
    if not at then return "<end>", #text + 1, #text end
    local first = byte(text, at)
    if PUNCTUATION[first] then return PUNCTUATION[first], at, at end
    if sub(text, at, at + 1) == "--" then
        return scan(text, (long_bracket_end(text, at + 2) or find(text, "\n", at) or #text) + 1)
    end
    local last
    if find(text, "^%.?%d", at) then
        last = select(2, find(text, "^[%d.]+[eE][+-]%d+", at)) or select(2, find(text, "^[%w.]+", at))
        return "<number>", at, last
    elseif first == QUOTE or first == APOSTROPHE then
        last = at + 1
        while last < #text and byte(text, last) ~= first do
            last = last + (byte(text, last) == BACKSLASH and 2 or 1)
        end
        return "<string>", at, last
    end
    last = long_bracket_end(text, at)
    if last then return "<string>", at, last end
    local mark = match(text, first == DOT and "^%.%.?%.?" or "^[=~<>]=", at) or match(text, "^::", at)
        or sub(text, at, at)
    return mark, at, at + #mark - 1
end

---@param text string
---@return Source
return function(text)
    local source = {assignments = {}, reads = {}, locals = {}, ends_at = #text + 1}
    local kind, first, last = scan(text, 1)
    local ended = 0 -- the last byte of the token before
    -- A local's name gives the path that it stands for: its own, or its class for a `self`.
    local scope, within = {}, nil ---@type table, string?
    local top = scope
    local block, expression

    local function advance()
        local word = (kind == "<name>" or kind == "<string>") and sub(text, first, last) or kind
        ended = last
        kind, first, last = scan(text, last + 1)
        return word
    end

    local function accept(wanted)
        return kind == wanted and advance()
    end

    local function open_scope()
        scope = setmetatable({}, {__index = scope})
    end

    local function close_scope()
        scope = getmetatable(scope).__index
    end

    local function declare(name)
        if scope == top and not top[name] then source.locals[#source.locals + 1] = name end
        scope[name] = {path = name, is_local = true}
        return scope[name]
    end

    local function resolve(name)
        return scope[name] or {path = name, is_local = false}
    end

    local function member(place, name)
        return place and {path = place.path .. "." .. name, is_local = place.is_local}
    end

    local function note(place, is_arithmetic, from, to)
        if not place or place.path == "self" then return end
        local name, value = match(place.path, "[^.]*$"), sub(text, from, to)
        source.assignments[#source.assignments + 1] = {
            path = place.path, is_local = place.is_local, is_argument = place.is_argument,
            within = within,
            first = from, last = to, is_arithmetic = is_arithmetic,
            is_update = find(value, name, 1, true) and find(value, "%f[%w_]" .. name .. "%f[^%w_]"),
        }
    end

    -- `owner` is the table that the function is a member of.
    local function body(name, owner, has_self)
        local outer = within
        within = name or outer or "?"
        open_scope()
        accept("(")
        while kind ~= ")" and kind ~= "<end>" do
            local word = advance()
            has_self = has_self or word == "self"
            declare(word)
        end
        advance()
        if has_self then scope.self = owner or {path = "self", is_local = true} end
        block()
        accept("end")
        close_scope()
        within = outer
    end

    local function constructor(place)
        advance()
        while kind ~= "}" and kind ~= "<end>" do
            if kind == "<name>" and scan(text, last + 1) == "=" then
                local field = member(place, advance())
                advance()
                local from = first
                note(field, expression(field), from, ended)
            else
                if accept("[") then
                    expression()
                    accept("]")
                    accept("=")
                end
                expression()
            end
            if not accept(",") and not accept(";") then break end
        end
        accept("}")
    end

    -- A name or a bracket, with its fields and calls. Returns the place that it names, if any, and
    -- whether it is arithmetic. A table that is passed to a call, as to a class library or to
    -- setmetatable, is taken to be what is assigned to `into`.
    local function suffixed(into)
        local place, is_arithmetic, name = nil, true, nil
        if accept("(") then
            is_arithmetic = expression()
            accept(")")
        else
            name = advance()
            place = resolve(name)
        end
        while true do
            local is_target = kind == "=" or kind == "," and into == false
            if name and not is_target then source.reads[name] = true end
            local called = PHYSICS[name] and {path = name, is_local = true, is_argument = true}
            name = nil
            if accept(".") then
                name = advance()
                place = member(place, name)
            elseif accept("[") then
                expression()
                accept("]")
                place, is_arithmetic = nil, false
            elseif accept(":") then
                name, place, is_arithmetic = advance(), nil, false
            elseif kind == "{" or kind == "<string>" then
                expression(into or nil, true)
                place, is_arithmetic = nil, false
            elseif accept("(") then
                while kind ~= ")" do
                    local from = first
                    note(called, expression(kind == "{" and into or nil), from, ended)
                    if not accept(",") then break end
                end
                accept(")")
                place, is_arithmetic = nil, false
            else
                return place, is_arithmetic
            end
        end
    end

    -- Returns whether it is arithmetic. `into` is where its value goes.
    function expression(into, is_one_operand)
        local is_arithmetic = true
        repeat
            while kind == "-" or kind == "not" or kind == "#" do
                is_arithmetic = advance() == "-" and is_arithmetic
            end
            if kind == "<name>" or kind == "(" then
                is_arithmetic = select(2, suffixed(into)) and is_arithmetic
            elseif not accept("<number>") then
                is_arithmetic = false
                if kind == "{" then
                    constructor(into)
                elseif accept("function") then
                    local owner, name = match(into and into.path or "", "^(.-)%.?([^.]+)$")
                    body(name, into and owner ~= "" and {path = owner, is_local = into.is_local} or nil)
                elseif kind == "<string>" then
                    source.reads[sub(advance(), 2, -2)] = true
                else
                    advance()
                end
            end
            local goes_on = OPERATORS[kind] and not is_one_operand
            if goes_on then is_arithmetic = ARITHMETIC[advance()] and is_arithmetic end
        until not goes_on
        return is_arithmetic
    end

    local function assign(places, count)
        local i = 0
        repeat
            i = i + 1
            local from = first
            note(places[i], expression(places[i]), from, ended)
        until not accept(",")
        for j = i + 1, count do note(places[j], false, first, ended) end
    end

    local function inner_block()
        open_scope()
        block()
        close_scope()
    end

    local function statement()
        if accept("local") then
            if accept("function") then
                local name = advance()
                declare(name)
                return body(name)
            end
            local places = {}
            repeat places[#places + 1] = {path = advance(), is_local = true} until not accept(",")
            if accept("=") then assign(places, #places) end
            for _, place in ipairs(places) do declare(place.path) end
        elseif accept("function") then
            local name, owner, has_self = advance(), nil, false
            while kind == "." or kind == ":" do
                has_self = advance() == ":"
                owner, name = owner and member(owner, name) or resolve(name), advance()
            end
            body(name, owner, has_self)
        elseif accept("for") then
            open_scope()
            repeat declare(advance()) until not accept(",")
            repeat advance(); expression() until kind ~= ","
            accept("do")
            block()
            accept("end")
            close_scope()
        elseif accept("if") or accept("while") then
            repeat
                expression()
                advance()
                inner_block()
            until not accept("elseif")
            if accept("else") then inner_block() end
            accept("end")
        elseif accept("do") or accept("repeat") then
            inner_block()
            if advance() == "until" then expression() end
        elseif kind == "return" then
            if scope == top then source.ends_at = first end
            advance()
            if BLOCK_ENDS[kind] or kind == ";" then return end
            repeat expression({path = "self", is_local = true}) until not accept(",")
        elseif kind == "<name>" or kind == "(" then
            local places, count = {}, 0
            repeat
                count = count + 1
                places[count] = suffixed(false)
            until not accept(",")
            if accept("=") then assign(places, count) end
        else
            advance()
        end
    end

    function block()
        while not BLOCK_ENDS[kind] do statement() end
    end

    block()
    return source
end
