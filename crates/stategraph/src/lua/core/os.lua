-- An `os` that only tells the time, and that by the game's clock, so that runs repeat.

---@type stategraph.Native
local native = ...

local error, floor, tonumber, type = error, math.floor, tonumber, type

-- A host that brings its own Lua may have the real one.
if rawget(_G, "os") then return end

---@param date table
---@param name string
---@param default integer?
---@return integer
local function field(date, name, default)
  return floor(tonumber(date[name]) or default or error("field '" .. name .. "' missing in date table", 3))
end

---@param date table? in UTC
---@return integer seconds
local function time(date)
  if date == nil then return floor(native.game_time()) end
  if type(date) ~= "table" then error("bad argument #1 to 'time' (table expected, got " .. type(date) .. ")", 2) end
  -- Years start in March here, which puts a leap day last.
  local months = field(date, "year") * 12 + field(date, "month") - 3
  local year, month = floor(months / 12), months % 12
  local leap_days = floor(year / 4) - floor(year / 100) + floor(year / 400)
  local days = year * 365 + leap_days + floor((month * 153 + 2) / 5) + field(date, "day") - 719469
  return ((days * 24 + field(date, "hour", 12)) * 60 + field(date, "min", 0)) * 60 + field(date, "sec", 0)
end

rawset(_G, "os", { clock = native.game_time, time = time })
