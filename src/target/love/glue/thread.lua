-- The first script of each love.thread, headless. A game may load its sounds in one.

local ffi = require("ffi")
ffi.cdef("const char *foothold_love_glue(const char *name);")

local require, has_audio = require, false
function _G.require(name)
    local module = require(name)
    if name == "love.audio" and not has_audio then
        has_audio = true
        local source = ffi.string(ffi.C.foothold_love_glue("static_sources.lua"))
        assert(loadstring(source, "@foothold/static_sources.lua"))()(module)
    end
    return module
end
