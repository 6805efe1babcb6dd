-- The game's scripts, as they load. One that holds a parameter to be changed, or whose locals the
-- adapter may ask for, is rewritten in memory, line for line.

---@type Glue
local glue = ...

local find, gsub, match, sub = string.find, string.gsub, string.match, string.sub

-- Folders of other people's code, whose numbers are not the game's tuning.
local LIBRARIES = {
    lib = true, libs = true, libraries = true, library = true, vendor = true, external = true,
    ["third-party"] = true, third_party = true, thirdparty = true, ["3rdparty"] = true,
    hump = true, sti = true, windfield = true,
}
local MOST_SCRIPT_BYTES, DEEPEST_FOLDER, PARAM_DOUBLE = 512 * 1024, 12, 0

local scripts = {}
local filesystem ---@type table
local adapter_text = ""
local edits = {} -- by file: {first, last, text}, for its parameters
local loaded, scopes = {}, {} -- by file

local parse

local function read_script(name, text)
    parse = parse or glue.run("source.lua")
    -- Spaces keep every place in the text.
    text = gsub(gsub(text, "^\239\187\191", "   "), "^#!", "--")
    return {name = name, text = text, source = parse(text)}
end

local function find_scripts(folder, depth, found)
    local items = filesystem.getDirectoryItems(folder)
    table.sort(items)
    for _, item in ipairs(items) do
        local name = folder == "" and item or folder .. "/" .. item
        local info = sub(item, 1, 1) ~= "." and filesystem.getInfo(name) or {type = "hidden"}
        if info.type ~= "hidden" and match(item, "%.lua$") then
            local text = name ~= "conf.lua" and info.size <= MOST_SCRIPT_BYTES and filesystem.read(name)
            local is_foreign = text and (find(text, "tiledversion", 1, true) -- a map
                or find(text, "%s_LICENSE%s*=")) -- a library in one file
            if text and text ~= adapter_text and not is_foreign then
                found[#found + 1] = read_script(name, text)
            end
        elseif (info.type == "directory" or info.type == "symlink") and depth < DEEPEST_FOLDER
            and not LIBRARIES[string.lower(item)] then
            find_scripts(name, depth + 1, found)
        end
    end
    return found
end

local found_scripts, found_params

-- This comes before any of the game has run, which could mount or write other files.
local function find_params()
    found_scripts = find_scripts("", 0, {})
    found_params = glue.run("params.lua")(found_scripts)
end

local function stem_of(name)
    return match(gsub(gsub(name, "%.lua$", ""), "/init$", ""), "[^/.]*$")
end

---Those of the files that have loaded, or that such a file names. Setting any other would do nothing.
function scripts.params()
    local is_used, is_named = {}, {}
    repeat
        local has_grown = false
        for _, script in ipairs(found_scripts) do
            if not is_used[script] and (loaded[script.name] or is_named[stem_of(script.name)]) then
                is_used[script], has_grown = true, true
                for word in pairs(script.source.reads) do is_named[stem_of(word)] = true end
            end
        end
    until not has_grown
    local list = {}
    for _, param in ipairs(found_params) do
        local is_live = false
        for _, site in ipairs(param.sites) do is_live = is_live or is_used[site.script] end
        if is_live then list[#list + 1] = {param.name, param.value, PARAM_DOUBLE} end
    end
    return list
end

local function plan_edits(changes)
    for _, param in ipairs(found_params) do
        for _, site in ipairs(changes[param.name] and param.sites or {}) do
            local name, at = site.script.name, site.assignment
            local lines = gsub(sub(site.script.text, at.first, at.last), "[^\n]", "")
            edits[name] = edits[name] or {}
            -- The space keeps a name that follows from running into the number.
            table.insert(edits[name], {at.first, at.last, changes[param.name] .. " " .. lines})
        end
        changes[param.name] = nil
    end
    if next(changes) then glue.adapter.refuse('the game has no parameter "' .. next(changes) .. '"') end
end

-- Scopes.

local function make_scope(file, variables)
    local function variable(name)
        if variables[name] then return variables[name] end
        local names = {}
        for known in pairs(variables) do names[#names + 1] = known end
        error(string.format('%s has no local "%s" outside its functions%s', file, tostring(name),
            glue.adapter.did_you_mean(tostring(name), names)), 0)
    end
    return setmetatable({}, {
        __index = function(_, name) return (variable(name)[1]()) end,
        __newindex = function(_, name, value) variable(name)[2](value) end,
    })
end

local function is_in_adapter(name)
    return find(adapter_text, "[\"'/]" .. gsub(match(name, "[^/]*$"), "%p", "%%%0") .. "[\"']") ~= nil
end

---The file may load later, or again, so its locals are looked up at each use.
function scripts.scope(file)
    if type(file) ~= "string" or not filesystem.getInfo(file, "file") then
        local names, meant = {}, tostring(file)
        for _, script in ipairs(find_scripts("", 0, {})) do
            names[#names + 1] = script.name
            if match(script.name, "[^/]*$") == file or script.name == meant .. ".lua" then meant = script.name end
        end
        error(string.format('foothold.scope takes a file of the game, such as "main.lua", and there '
            .. 'is no "%s"%s', tostring(file), glue.adapter.did_you_mean(meant, names)), 0)
    elseif not is_in_adapter(file) then
        error(string.format('foothold.scope needs "%s" written out in the adapter', file), 0)
    end
    local function current()
        return scopes[file] or error(file .. " has not been loaded yet, so it has no locals", 0)
    end
    return setmetatable({}, {
        __index = function(_, name) return (current()[name]) end,
        __newindex = function(_, name, value) current()[name] = value end,
    })
end

-- Loading.

local function rewrite(name, text)
    local script = read_script(name, text)
    local changes = {unpack(edits[name] or {})}
    local is_shared = is_in_adapter(name)
    if is_shared then
        local entries = {}
        for i, each in ipairs(script.source.locals) do
            entries[i] = gsub("N = {function() return N end, function(foothold_value) N = "
                .. "foothold_value end}", "N", each)
        end
        local at = script.source.ends_at
        changes[#changes + 1] = {at, at - 1,
            (at > #text and "\n" or " ") .. "foothold_share{" .. table.concat(entries, ", ") .. "} "}
    end
    table.sort(changes, function(a, b) return a[1] < b[1] end)
    local parts, at = {}, 1
    for _, change in ipairs(changes) do
        parts[#parts + 1] = sub(script.text, at, change[1] - 1) .. change[3]
        at = change[2] + 1
    end
    text = table.concat(parts) .. sub(script.text, at)
    if is_shared then text = "local foothold_share = ... return function(...) " .. text .. "\nend" end
    local chunk, mistake = loadstring(text, "@" .. name)
    if not chunk then return glue.adapter.refuse("Foothold could not rewrite " .. mistake) end
    if not is_shared then return chunk end
    return chunk(function(variables) scopes[name] = make_scope(name, variables) end)
end

local function revise(chunk, name, ...)
    if type(chunk) ~= "function" then return chunk, ... end
    name = name or gsub(gsub(match(debug.getinfo(chunk, "S").source, "^@(.*)") or "", "^%.?/+", ""), "//+", "/")
    local root = filesystem.getSource() .. "/"
    if sub("/" .. name, 1, #root) == root then name = sub(name, #root) end
    loaded[name] = true
    local text = (edits[name] or name ~= "" and is_in_adapter(name)) and filesystem.read(name)
    if not text or sub(text, 1, 1) == "\27" then return chunk, ... end
    return setfenv(rewrite(name, text), getfenv(chunk)), ...
end

local function revising(load)
    local function pass(chunk, ...) return revise(chunk, nil, ...) end
    return function(...) return pass(load(...)) end
end

---Once love.filesystem has found the game, and before conf.lua.
function scripts.open()
    filesystem = {}
    for name, entry in pairs(love.filesystem) do filesystem[name] = entry end
    local file = io.open(glue.tell("ask", nil, "adapter"), "rb")
    if file then
        adapter_text = file:read("*a") or ""
        file:close()
    end

    local changes = {}
    for name, value in string.gmatch(glue.tell("ask", nil, "changes"), "([^\n=]+)=([^\n]+)") do
        changes[name] = value
    end
    if next(changes) or glue.tell("ask", nil, "level") == "" then
        find_params()
        plan_edits(changes)
    end

    for i, loader in ipairs(package.loaders) do package.loaders[i] = revising(loader) end
    love.filesystem.load = revising(love.filesystem.load)
    _G.loadfile = revising(loadfile)
    function _G.dofile(path) return assert(_G.loadfile(path))() end
    if not next(edits) then return end

    -- A game that reads a file and compiles the text itself.
    local names = {}
    for name in pairs(edits) do names[filesystem.read(name)] = name end
    found_scripts, found_params = nil, nil
    for name, load in pairs({load = load, loadstring = loadstring}) do
        _G[name] = function(text, ...)
            if not names[text] then return load(text, ...) end
            return revise(load(text, ...), names[text])
        end
    end
end

return scripts
