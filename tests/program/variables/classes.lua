local g, world = scope(), scope("main").world
local player = world.player

is(scope("World::run").this, world)
is(world.mode, g.game.Mode.playing)
is(g.game.level * 10 + scope("editor").level, 48)
fails('foothold.scope("game").level', function() return g.level end)
is(g.made, 1)
player.made = 2
is(g.Player.made, 2)
is(g.Player.most_lives, 5)
is(player.power, g.Player.big)

is(player.name, "a name that is too long to lie within")
is(player.number, 9)
is(world.haunt.chill, 13)
is(select(4, box(player)), 4)
is(world.nobody, nil)
is(world.followed, player)
is(world.followed.coins, 0)
is(#world.bodies, 2)
is(world.bodies[0].wings, 2)
is(world.bodies[1].number, 9)
is(tostring(world.bodies[1]), "Player")
is(#world.tiles[1] * world.tiles[1][2], 15)
is(#world.wind * world.wind[1], 3)
fails("only [0] to [1]", function() return world.bodies[2] end)
fails('did you mean "wings"', function() return world.bodies[0].wing end)

world.level, world.title = 6, "longer"
is(g["game::level"], 6)
is(world.title, "longer")
fails("room for 15", function() world.title = ("x"):rep(16) end)

player:give(2)
player:give("gem", true)
is(world.followed:weight(), 78)
is(world.bodies[0]:weight(), 1)
fails("object:give", function() player.give(2) end)
