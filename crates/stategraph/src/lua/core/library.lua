-- Standard functions that a task may wait inside, or hold. They are rewritten as scripts are, and a save finds its
-- way back into them by the names of their locals.

local error, gmatch, pcall, select, type, unpack = error, string.gmatch, pcall, select, type, table.unpack

local library = {}

local function less(a, b) return a < b end

---A merge sort, which is stable and alike on every backend. Lua 5.4's own picks pivots by the clock.
function library.sort(list, before)
  if type(list) ~= "table" and type(list) ~= "userdata" then
    error("bad argument #1 to 'sort' (table expected, got " .. type(list) .. ")", 2)
  end
  before = before or less
  local count, width, from, to = #list, 1, {}, {}
  for place = 1, count do from[place] = list[place] end
  while width < count do
    for start = 1, count, 2 * width do
      local middle = start + width <= count and start + width or count + 1
      local finish = middle + width <= count and middle + width or count + 1
      local left, right = start, middle
      for place = start, finish - 1 do
        if left < middle and (right >= finish or not before(from[right], from[left])) then
          to[place], left = from[left], left + 1
        else
          to[place], right = from[right], right + 1
        end
      end
    end
    from, to, width = to, from, 2 * width
  end
  for place = 1, count do list[place] = from[place] end
end

---@param handler function
---@param ok boolean
local function handled(handler, ok, ...)
  if ok then return ok, ... end
  return false, (select(2, pcall(handler, (...))))
end

---The handler runs after unwinding, since during it the time budget cannot interrupt.
function library.xpcall(body, handler, ...) return handled(handler, pcall(body, ...)) end

---@param step function
---@return table[]
local function all_matches(step)
  local matches = {}
  repeat
    local captures = { step() }
    matches[#matches + 1] = captures
  until captures[1] == nil
  return matches
end

---For tasks. It finds all matches at once, since the standard iterator cannot be saved.
function library.gmatch(...)
  local matches, place = all_matches(gmatch(...)), 0
  return function()
    place = place < #matches and place + 1 or place
    return unpack(matches[place])
  end
end

return library
