-- A static source is decoded whole as it is made, which for a game's music takes seconds, and fills
-- snapshots. Headless, it is made as a stream instead, which knows its duration as well.

-- The least volume of such a source. It stays with a clone, and on the way between threads.
local MARK = 2 ^ -100

return function(audio)
    local Source = debug.getregistry().Source
    local new_source, get_type = audio.newSource, Source.getType

    function audio.newSource(sound, kind, ...)
        if kind ~= "static" then return new_source(sound, kind, ...) end
        local is_made, source = pcall(new_source, sound, "stream")
        if not is_made then return new_source(sound, kind, ...) end
        source:setVolumeLimits(MARK, 1)
        return source
    end

    function Source.getType(source)
        local kind = get_type(source)
        return source:getVolumeLimits() == MARK and "static" or kind
    end
end
