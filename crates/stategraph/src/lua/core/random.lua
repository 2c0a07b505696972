-- `math.random`, from the runtime's seeded stream.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local draw, error, tonumber = native.random, error, tonumber
local floor, modf, tointeger = math.floor, math.modf, rawget(math, "tointeger")

---Takes the bounds that `draw` refuses, if the backend's own `random` would take them.
---@param low number
---@param high number?
---@return number
---@return string? problem
local function draw_loosely(low, high)
  if core.backend == "lua54" then return draw(tointeger(low) or low, high and tointeger(high) or high) end
  if core.backend == "luau" then return draw((modf(low)), high and (modf(high))) end
  if not high then low, high = 1, low end
  return floor(draw() * (high - low + 1)) + low
end

rawset(math, "random", function(low, high)
  local number, problem = draw(low, high)
  if problem then
    if tonumber(low) and (high == nil or tonumber(high)) then
      number, problem = draw_loosely(tonumber(low) or 0, high and tonumber(high))
    end
    if problem then error(problem, 2) end
  end
  return number
end)

rawset(math, "randomseed", function(seed)
  seed = tonumber(seed) or 0
  native.seed_random(seed)
  if core.backend == "lua54" then return seed, 0 end
end)
