-- Every way to keep a number. FAKE = 1 is in a comment.
local Hero, tuning = require("src.hero"), love.filesystem.load("src/tuning.lua")()
local TILE = 16
local JUMP, UNREAD = -TILE * 2, 5
local words = "QUOTED = 2" .. [==[ ]] LONG = 3 ]==]
gravity, score, mood = 1, 0, 1
dofile("src/old.lua")
loadstring(love.filesystem.read("src/text.lua"))()
require("lib.other")

function love.load()
    gravity = 800
    hero = Hero.new({})
end

function begin_level()
    gravity, score = 800, 0
end

function love.update()
    score, mood = score + 1, #words
    for i = 1, 2 do words = words:sub(i) end
end

function numbers()
    return {TILE, JUMP, gravity, hero.speed, hero.grip, Hero.size.w, tuning.speed, tuning.dash.frames, OLD, TEXT}
end
