-- Sources are LÖVE's own, but whether one is playing, and where, follows from its duration and the
-- game's clock. So nothing is decoded or mixed in a tick. In a window they really play as well.
-- A queueable source is left to OpenAL, whose thread keeps the same clock.

---@type Glue
local glue = ...

return function(audio)
    local Source = debug.getregistry().Source
    local real = {}
    for name, method in pairs(Source) do real[name] = method end
    local now = require("love.timer").getTime
    -- Of a source that is not at its start: `at` seconds of the sound, and if playing, `since` when.
    local places = setmetatable({}, {__mode = "k"})
    local started = {} -- those that may be playing, in order

    local function is_ours(source)
        local is_source, kind = pcall(real.getType, source)
        return is_source and kind ~= "queue"
    end

    -- Brings a source's place up to the present.
    local function place_of(source)
        local place = places[source]
        if not place then
            place = {at = 0, duration = real.getDuration(source)}
            places[source] = place
        elseif place.since then
            local time = now()
            place.at, place.since = place.at + (time - place.since) * real.getPitch(source), time
            if place.at >= place.duration and place.duration >= 0 then
                local loops = real.isLooping(source) and place.duration > 0
                place.at, place.since = loops and place.at % place.duration or 0, loops and time or nil
            end
        end
        return place
    end

    local function playing()
        local still = {}
        for _, source in ipairs(started) do
            local is_playing = is_ours(source) and place_of(source).since
            if is_playing then still[#still + 1] = source end
            places[source].is_listed = is_playing
        end
        started = still
        return still
    end

    local function samples_a_second(source)
        return real.getDuration(source, "samples") / real.getDuration(source)
    end

    local changes = {}

    function changes.play(place, source)
        if not place.is_listed then table.insert(playing(), source) end
        place.since, place.is_listed = place.since or now(), true
        return true
    end

    function changes.pause(place)
        place.since = nil
    end

    function changes.stop(place)
        place.at, place.since = 0, nil
    end

    function changes.isPlaying(place)
        return place.since ~= nil
    end

    function changes.tell(place, source, unit)
        return unit == "samples" and math.floor(place.at * samples_a_second(source)) or place.at
    end

    function changes.seek(place, source, to, unit)
        if type(to) ~= "number" or to < 0 then return real.seek(source, to, unit) end
        place.at = unit == "samples" and to / samples_a_second(source) or to
    end

    for name, change in pairs(changes) do
        Source[name] = function(source, ...)
            if not is_ours(source) then return real[name](source, ...) end
            if glue.in_window then real[name](source, ...) end
            return change(place_of(source), source, ...)
        end
    end

    for _, name in ipairs({"setPitch", "setLooping"}) do
        Source[name] = function(source, ...)
            if places[source] and is_ours(source) then place_of(source) end
            return real[name](source, ...)
        end
    end

    for _, name in ipairs({"play", "pause", "stop"}) do
        local real_function = audio[name]
        audio[name] = function(...)
            local is_all = select("#", ...) == 0 and name ~= "play"
            local sources = is_all and {unpack(playing())} or type((...)) == "table" and ... or {...}
            for i = 1, is_all and 0 or math.max(#sources, 1) do
                if not pcall(real.getType, sources[i]) then return real_function(...) end
            end
            for _, source in ipairs(sources) do Source[name](source) end
            if not is_all then return name == "play" or nil end
            for _, queue in ipairs(real_function() or {}) do sources[#sources + 1] = queue end
            return name == "pause" and sources or nil
        end
    end

    function audio.getActiveSourceCount()
        return #playing()
    end
end
