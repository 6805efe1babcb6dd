-- Finds a game's parameters in its source.
--
-- A parameter is a variable or a field that is only ever assigned a constant, or updated from its
-- own value. It is set by rewriting each of those constants as its file loads. So it holds however
-- often the game assigns it again, and whatever is computed from it follows.
--
-- Many games write a jump as `self.dy = -300`, or as an impulse. So a number that is given to a
-- changing speed or to love.physics is a parameter too, and is named for its function: dy@jump.

local find, gsub, lower, match, sub = string.find, string.gsub, string.lower, string.match, string.sub

-- Words in the name of a function that sets things up, and so may replace a first value.
local SET_UP = {"load", "init", "new", "enter", "start", "begin", "spawn", "reset", "create", "setup"}

-- Patterns for the name of a speed, in lower case.
local MOTION = {"vel", "speed", "jump", "grav", "accel", "force", "impulse", "%f[%a][dv][xy]$", "^[xy]v$"}

---@class Script
---@field name string its path in the game
---@field text string
---@field source Source

---@class Param
---@field name string
---@field value number
---@field sites {script: Script, assignment: Assignment}[]

local function last_name(path)
    return match(path, "[^.]*$")
end

local function has_any(name, patterns)
    for _, pattern in ipairs(patterns) do
        if find(lower(name), pattern) then return true end
    end
    return false
end

-- Every variable, in the order of first assignment. A class and an instance that differ only in
-- case, as Player and player do, count as one.
local function gather(scripts)
    local variables, by_key, reads = {}, {}, {}
    for _, script in ipairs(scripts) do
        for name in pairs(script.source.reads) do reads[name] = true end
        for _, assignment in ipairs(script.source.assignments) do
            local path = gsub(assignment.path, "^[^.]*%.", lower)
            local key = (assignment.is_local and script.name or "") .. ":" .. path
            if not by_key[key] then
                by_key[key] = {
                    path = assignment.path, script = script, sites = {}, is_argument = assignment.is_argument,
                    is_local = assignment.is_local, is_field = find(path, ".", 1, true) ~= nil,
                }
                variables[#variables + 1] = by_key[key]
            end
            table.insert(by_key[key].sites, {script = script, assignment = assignment})
        end
    end
    return variables, by_key, reads
end

-- The names that a parameter may go by, from the shortest.
local function names_of(variable, shortest, suffix)
    local file = gsub(variable.script.name, "%.lua$", "")
    local stem, path = match(file, "[^/]*$"), gsub(variable.path, "^self%.", "")
    local whole = stem .. "." .. path
    return {shortest .. suffix, (path == variable.path and path or whole) .. suffix, whole .. suffix,
        file .. "." .. path .. suffix}
end

-- For a variable that is no parameter itself: one for each number that a function gives it.
local function add_literals(variable, params)
    local path = gsub(variable.path, "^self%.", "")
    local shortest = match(path, "[^.]*%.[xy]$") or last_name(path)
    if not variable.is_argument and not has_any(shortest, MOTION) then return end
    local by_key, counts = {}, {}
    for _, site in ipairs(variable.sites) do
        local at = site.assignment
        local value, within = tonumber(sub(site.script.text, at.first, at.last)), at.within or "top"
        -- These reset a variable, or name a direction.
        if value and value ~= 0 and math.abs(value) ~= 1 and math.abs(value) < math.huge then
            local key = within .. " " .. value
            if not by_key[key] then
                counts[within] = (counts[within] or 0) + 1
                local suffix = "@" .. gsub(within, "%?", "function")
                    .. (counts[within] > 1 and "-" .. counts[within] or "")
                by_key[key] = {value = value, sites = {}, names = names_of(variable, shortest, suffix)}
                params[#params + 1] = by_key[key]
            end
            table.insert(by_key[key].sites, site)
        end
    end
end

---@param scripts Script[]
---@return Param[]
return function(scripts)
    local variables, by_key, reads = gather(scripts)
    local value_of

    local function evaluate(site)
        local assignment, script = site.assignment, site.script
        local text = sub(script.text, assignment.first, assignment.last)
        -- A constructor's default. Setting it replaces what is passed too, so that it always tells.
        local default = match(text, "^[%a_][%w_.]*%s+or%s+(%-?[%d.]+)$")
        if default and find(assignment.path, ".", 1, true) then return tonumber(default) end
        if not assignment.is_arithmetic or assignment.is_update then return end
        if tonumber(text) then return tonumber(text) end
        local is_known = true
        text = gsub(gsub(text, "%-%-[^\n]*", ""), "%f[%w_.][%a_][%w_.]*", function(path)
            local key = ":" .. gsub(path, "^[^.]*%.", lower)
            local other = by_key[script.name .. key] or by_key[key]
            local value = path == "math.pi" and math.pi or other and value_of(other)
            is_known = is_known and value and not (other and other.is_updated)
            return string.format("(%.17g)", value or 0)
        end)
        -- One that only repeats another is no parameter of its own.
        site.is_alias = match(text, "^%-?%b()$") ~= nil
        local chunk = is_known and loadstring("return " .. text)
        local value = chunk and select(2, pcall(chunk))
        return type(value) == "number" and math.abs(value) < math.huge and value or nil
    end

    function value_of(variable)
        if variable.is_judged then return variable.value end
        variable.is_judged = true
        local constants, at_top, in_functions, is_all_set_up = {}, nil, nil, true
        for _, site in ipairs(variable.sites) do
            local value, within = evaluate(site), site.assignment.within
            if site.assignment.is_update and not value then
                variable.is_updated = true
            elseif not value or within and value ~= (in_functions or value) then
                return
            else
                constants[#constants + 1] = site
                variable.is_alias = variable.is_alias or site.is_alias
                is_all_set_up = is_all_set_up and (not within or has_any(within, SET_UP))
                if within then in_functions = value end
                if not within then at_top = value == (at_top or value) and value or 0 / 0 end
            end
        end
        local value = in_functions or at_top
        local is_replaced = at_top and at_top ~= value
        -- Counters and timers begin at zero, or are the locals of a function.
        local is_state = value == 0 and (variable.is_updated or in_functions)
            or variable.is_updated and not at_top and not variable.is_field and variable.is_local
        if value ~= value or is_replaced and not is_all_set_up or is_state then return end
        variable.sites, variable.value = constants, value
        return value
    end

    local params, claims = {}, {}
    for _, variable in ipairs(variables) do
        local name = last_name(variable.path)
        if reads[name] and (variable.is_argument or not value_of(variable)) then
            add_literals(variable, params)
        elseif reads[name] and not variable.is_alias then
            variable.names = names_of(variable, name, "")
            params[#params + 1] = variable
        end
    end
    -- A plain variable keeps its name, whatever fields have it too.
    for _, param in ipairs(params) do
        for rank, name in ipairs(param.names) do claims[rank .. name] = (claims[rank .. name] or 0) + 1 end
    end
    local taken, named = {}, {}
    for _, param in ipairs(params) do
        for rank, name in ipairs(param.names) do
            if not param.name and claims[rank .. name] == 1 and not taken[name] then
                param.name, taken[name] = gsub(name, "[%s=]", "_"), true
                named[#named + 1] = param
            end
        end
    end
    return named
end
