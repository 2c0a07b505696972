---@meta _

-- What scripts have of the libraries that `.luarc.json` turns off.

---Runs a module once for each graph, and gives what it returned, or else `true`.
---@param name string `lib.anim` is `scripts/lib/anim.lua`, or else `scripts/lib/anim/init.lua`.
---@return unknown
function require(name) end

---@class stategraph.Os
os = {}

---Seconds on the clock `game`.
---@return number
function os.clock() end

---Whole seconds on the clock `game`, or from 1970 to a date in UTC.
---@param date { year: integer, month: integer, day: integer, hour: integer?, min: integer?, sec: integer? }?
---@return integer
function os.time(date) end
