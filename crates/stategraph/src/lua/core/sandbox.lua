-- Makes the standard library safe and repeatable, in place. Runs once, before any script.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local error, next, rawget, select, tostring, type = error, next, rawget, select, tostring, type
local raw_getmetatable, raw_pairs, raw_pcall, raw_setmetatable = getmetatable, pairs, pcall, setmetatable
local raw_create, raw_resume, status = coroutine.create, coroutine.resume, coroutine.status
local concat, raw_move, raw_rep, raw_sort = table.concat, table.move, string.rep, table.sort
local cursor, index_of = core.cursor, core.index_of
local is_luajit = rawget(_G, "jit") ~= nil

core.raw_xpcall = xpcall

function core.with_traceback(problem)
  if type(problem) == "string" then return native.traceback(problem) end
  return problem
end

-- Budgets: no protected call may swallow an overrun.

local RAISED = 4 -- see `budget/cursor.rs`

-- For an error that goes no further, and so must not be taken for a later one.
---@param ok boolean
local function caught(ok, ...)
  if not ok then
    native.check_failure((...))
    cursor[RAISED] = false
  end
  return ok, ...
end

function _G.pcall(...) return caught(raw_pcall(...)) end

-- The handler runs after unwinding, since during it the time budget cannot interrupt.
---@param handler function
---@param ok boolean
local function handled(handler, ok, ...)
  if ok then return ok, ... end
  return false, (select(2, caught(raw_pcall(handler, (...)))))
end

function _G.xpcall(body, handler, ...) return handled(handler, caught(raw_pcall(body, ...))) end

---@param ok boolean
local function returned(ok, ...)
  native.follow()
  if not ok then native.check_failure((...)) end
  return ok, ...
end

---@param thread thread
local function resume(thread, ...)
  if type(thread) ~= "thread" then error("bad argument #1 to 'resume' (coroutine expected)", 2) end
  native.follow(thread)
  return returned(raw_resume(thread, ...))
end

---@param ok boolean
local function or_raise(ok, ...)
  if ok then return ... end
  error((...), 0)
end

core.resume = resume

if is_luajit then
  -- LuaJIT sets no limit on nested C calls, and these three can call back into a script.
  local check_stack, plain_resume, raw_format, raw_gsub = native.check_stack, resume, string.format, string.gsub

  function resume(...)
    check_stack()
    return plain_resume(...)
  end

  rawset(string, "gsub", function(text, pattern, replacement, limit)
    if type(replacement) ~= "string" then check_stack() end
    return raw_gsub(text, pattern, replacement, limit)
  end)

  ---@param count integer
  local function has_table(count, value, ...)
    return count > 0 and (type(value) == "table" or has_table(count - 1, ...))
  end

  rawset(string, "format", function(...)
    if has_table(select("#", ...), ...) then check_stack() end
    return raw_format(...)
  end)

  -- It compiles an `assert` that holds only if that is Lua code.
  local fail = native.assert
  function native.assert(...)
    if ... then return ... end
    return fail(...)
  end
end

rawset(coroutine, "resume", resume)

rawset(coroutine, "wrap", function(body)
  local thread = raw_create(function(...) return or_raise(raw_pcall(body, ...)) end)
  return function(...) return or_raise(resume(thread, ...)) end
end)

local raw_close = rawget(coroutine, "close")
if raw_close then
  -- One that died of an overrun can no longer be interrupted, so only a suspended one runs code.
  ---@param thread thread
  function core.close(thread)
    if status(thread) == "dead" then return true end
    native.follow(thread)
    return returned(raw_close(thread))
  end
  rawset(coroutine, "close", core.close)
end

-- Finalizers run where the time budget cannot interrupt them.
function _G.setmetatable(target, meta)
  if type(meta) == "table" and rawget(meta, "__gc") ~= nil then error("scripts cannot use __gc", 2) end
  return raw_setmetatable(target, meta)
end

-- These two can loop in C for years without allocating.
rawset(string, "rep", function(text, count, separator)
  if text == "" and (separator == nil or separator == "") then return "" end
  return raw_rep(text, count, separator)
end)

rawset(table, "move", function(from, first, last, at, to)
  if (tonumber(last) or 0) * 1.0 - (tonumber(first) or 0) > 2 ^ 26 then error("too many elements to move", 2) end
  return raw_move(from, first, last, at, to or from)
end)

-- Repeatable runs: nothing may depend on addresses or the wall clock.

local KEY_RANK = { number = 1, string = 2, boolean = 3 }

-- Keys of other types have no order, but instances go by their place.
---@param keys any[]
local function sort_mixed(keys)
  local seen = {}
  for place = 1, #keys do seen[keys[place]] = index_of[keys[place]] or 2 ^ 32 + place end
  raw_sort(keys, function(a, b)
    local rank, other = KEY_RANK[type(a)] or 4, KEY_RANK[type(b)] or 4
    if rank ~= other then return rank < other end
    if rank == 3 then return b and not a end
    if rank == 4 then return seen[a] < seen[b] end
    return a < b
  end)
end

function _G.pairs(source)
  if type(source) ~= "table" then
    if type(source) == "userdata" then return raw_pairs(source --[[@as table]]) end
    error("bad argument #1 to 'pairs' (table expected, got " .. type(source) .. ")", 2)
  end
  local meta = raw_getmetatable(source)
  local custom = type(meta) == "table" and rawget(meta, "__pairs")
  if custom then return custom(source) end

  local keys, count, strings, in_place = {}, 0, 0, 0
  for key in next, source do
    count = count + 1
    keys[count] = key
    if key == count then
      in_place = in_place + 1
    elseif type(key) == "string" then
      strings = strings + 1
    end
  end
  if strings == count then
    raw_sort(keys)
  elseif in_place < count then
    sort_mixed(keys)
  end

  local place = 0
  return function()
    while place < count do
      place = place + 1
      local value = rawget(source, keys[place])
      if value ~= nil then return keys[place], value end
    end
    return nil, nil
  end, source, nil
end

local function less(a, b) return a < b end

-- A stable merge sort: Lua 5.4's own picks pivots by the clock.
rawset(table, "sort", function(list, before)
  if type(list) ~= "table" then error("bad argument #1 to 'sort' (table expected, got " .. type(list) .. ")", 2) end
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

rawset(math, "random", function(low, high)
  local number, problem = native.random(low, high)
  if problem then error(problem, 2) end
  return number
end)

rawset(math, "randomseed", function(seed) native.seed_random(tonumber(seed) or 0) end)

function _G.print(...)
  local parts = { ... }
  for place = 1, select("#", ...) do parts[place] = tostring(parts[place]) end
  native.log(cursor[1], concat(parts, "\t"))
end

-- The same spelling on every backend.
rawset(table, "unpack", rawget(table, "unpack") or rawget(_G, "unpack"))

rawset(_G, "shared", core.shared)

if not core.trusted then
  for _, name in ipairs({
    "dofile", "gcinfo", "getfenv", "jit", "load", "loadfile", "loadstring", "module", "newproxy", "require",
    "setfenv", "warn",
  }) do
    rawset(_G, name, nil)
  end
  rawset(string, "dump", nil)

  local raw_collect = collectgarbage
  function _G.collectgarbage(option)
    if option == nil or option == "collect" or option == "count" then return raw_collect(option or "collect") end
    error('scripts can only ask collectgarbage for "collect" or "count"', 2)
  end

  -- Through it, one graph's scripts could change every other's string methods.
  raw_getmetatable("").__metatable = false
end
