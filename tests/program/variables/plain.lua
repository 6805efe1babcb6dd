local g = scope()
local hero = g.hero

is(table.concat({box(hero.body)}, " "), "1.0 2.0 3.0 4.0")
is(box(hero), nil)
is(hero.state, g.RUNNING)
is(g.FALLEN, -2)
is(hero.grounded, true)
is(hero.lives, 5)
is(hero.lean, -9)
is(hero.green, 2)
is(hero.name .. " " .. hero.title, "Ann the Brave")
is(hero.friend, nil)
is(g.big, -1)
is(g.precise, 1.5)
is(g.per_thread, 11)
is(g.limit, 7)
is(g.secret.code, 42)
is(g.shared_count, 1)

hero.lean, hero.state, hero.grounded, hero.name, hero.title = -64, "FALLEN", false, "Bea", "II"
hero.friend, hero.body = g.twins[1], {x = 8.5}
g.twins[1].body = hero.body
collectgarbage()
is(table.concat({hero.lives, hero.lean, hero.state, hero.name, hero.title}, " "), "5 -64 -2 Bea II")
is(hero.grounded, false)
is(hero.friend, g.chosen[1])
is(hero.friend.body.x + hero.friend.body.height, 12.5)
fails("from 0 to 7, not 8", function() hero.lives = 8 end)
fails("not 1.5", function() hero.lean = 1.5 end)
fails("room for 7 characters", function() hero.name = "Beatrice" end)
fails("cannot be given", function() hero.friend = hero.body end)
fails("is const", function() g.limit = 1 end)

is(#g.grid * 10 + #g.grid[0], 23)
is(g.grid[1][2], -6)
is(g.cursor[1], 5)
is(g.rows[0][1], ("."):byte())
is(tostring(g.rows[0]), "#.#")
is(g["hero.name[1]"], ("e"):byte())
local sum = 0
for index, cell in pairs(g.grid[0]) do sum = sum + (index + 1) * cell end
is(sum, 14)
fails("only [0] to [1]", function() return g.grid[-1] end)
fails("use pairs", function() for _ in ipairs(g.grid) do sum = 0 end end)

fails("is not valid", function() return g.astray.state end)
fails("is not valid", function() g.astray.state = 0 end)
fails('did you mean "hero"', function() return g.heor end)
fails('did you mean "grounded"', function() return hero.gronded end)
fails('did you mean "other.c"', function() return scope("othr.c") end)
fails('did you mean "main"', function() return scope("mian") end)
fails("#define", function() return g.QUUX_ZZZ end)
fails('foothold.scope("main") has', function() return g.score end)
fails('foothold.scope("other.c").speed', function() return g.speed end)
is(scope("plain.c").speed * 10 + scope("other.c").speed, 12)
is(g.only_here, 12)
is(g.kept.code, scope("other_tick").kept.code)
fails("a frame ends within: wait_deeper", function() return scope("other_tick").nothing end)

is(g.mix(-1, 0.5, "four", 0.25, hero), 12.25)
fails("takes 5 arguments, not 1", function() g.mix(1) end)
fails("argument 5", function() g.mix(1, 1, "", 1, g.astray) end)
fails("by value", function() g.body_of(hero) end)

-- The stack has another depth in each frame.
local main, deepest = scope("main"), scope("wait_deeper")
local place = main.place
for frame = 0, 3 do
    is(main.frame, frame)
    is(main.score, 100 + 2 * frame)
    -- At -Og, GCC keeps this struct in a register and does not say which.
    if os.getenv("OPTIMISED") ~= "1" then is(place.x, 1 + 12 * frame) end
    is(main.aligned, 77)
    is(scope("play_frame").doubled, 2 * frame)
    is(deepest.mark, 0)
    step()
end
is(deepest.calls, 9)
main.score = 1000
step()
is(g.seen_score, 1002)
fails('did you mean "score"', function() return main.scor end)

if os.getenv("OPTIMISED") == "2" then
    fails("-O0", function() return main.unused end)
    fails("-O0", function() g.folded = 4 end)
end
