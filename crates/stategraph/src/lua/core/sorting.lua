-- A `table.sort` that is stable, and alike on every backend. Lua 5.4's own picks pivots by the clock.

local error, type = error, type

local function less(a, b) return a < b end

-- A merge sort.
rawset(table, "sort", function(list, before)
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
end)
