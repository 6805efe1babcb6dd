---@meta
-- What the adapter of a LÖVE game or of a program is written against, as annotations for the Lua
-- language server. See docs/love.md and docs/programs.md.
--
-- The adapter is a script that calls foothold.game once. It may read and assign the game's
-- variables through foothold.scope, and in LÖVE it shares the game's globals.

---A box by its least x and y, in any unit. `width` and `height` may stand for `w` and `h`.
---@class foothold.Box
---@field x number
---@field y number
---@field w? number
---@field h? number
---@field width? number
---@field height? number

---Anything that can be compared by value: a table must hold only these.
---@alias foothold.Facts number|boolean|string|table|nil

---All that the checker is told of a state.
---@class (exact) foothold.View
---@field status "playing"|"won"|"dead" Won and dead end a run. A game that respawns reports "dead" on that tick.
---@field player foothold.Box|userdata|nil The level begins once there is one. In LÖVE, it may be a Body or a Fixture.
---@field grounded? any If never true, it is inferred from a steady y. Zero is false.
---@field vx? number
---@field vy? number
---@field mode? foothold.Facts Facts that change what is possible: keys held, dashes left.
---@field room? integer Which screen the coordinates belong to.
---@field resource? number Something of which more is never worse: a meter, health.
---@field bounds? foothold.Box The player must stay inside. It includes pits, down to the kill line.
---@field goal? foothold.Box|userdata A hint, and a help in naming gaps.
---@field broken? string|false One of the game's own invariants that does not hold.
---@field ticks? integer The game's own count of its updates, so that those in a frame can be counted.

---A coin, a secret or another exit. One that leaves the list as the player comes to it is taken.
---@class (exact) foothold.Target
---@field name string|number Unique in the level, and the same in every state.
---@field box foothold.Box|userdata
---@field taken? any Zero is false.

---@class (exact) foothold.Game
---@field name? string
---@field tick_hz? number Frames a second; 60 unless given.
---@field y_up? boolean Whether y grows upward.
---@field buttons table<string, string> Each button's key, such as {left = "left", jump = "space"}.
---@field levels? (string|number)[] foothold.ini may list them instead. Without either, there is one, named "game".
---@field start? fun(level: string, seed: number) Begins a level, after the game's first frame.
---@field tick? fun(held: table<string, boolean>) Gives the game its input for one frame. The default is foothold.step.
---@field observe fun(): foothold.View Describes the state, and changes nothing.
---@field key? fun(): foothold.Facts Equal keys promise equal futures, so that a small level can be proved impossible.
---@field targets? fun(): foothold.Target[] What the level offers besides its exit. It changes nothing.
---@field camera? fun(): foothold.Box The part of the world that the window shows.

foothold = {}

---False while nobody will see the frame, so that code which only draws may be skipped.
foothold.drawing = false

---@param description foothold.Game
function foothold.game(description) end

---In `start` or `tick`: holds these buttons, lets the others go, and returns after one frame.
---@param held? table<string, boolean>
function foothold.step(held) end

---In `start`: holds a key for one frame and lets it go for another, as on a title screen.
---@param key string
function foothold.press(key) end

---In `start`: moves the mouse to a pixel of the window and clicks, over three frames.
---@param x number
---@param y number
function foothold.click(x, y) end

---Variables to read and assign. In LÖVE, the locals of a file: scope("src/player.lua"). In a
---program, its globals and statics, or the locals of a function on the stack: scope("main").
---@param name? string
---@return table<string, any>
function foothold.scope(name) end
