-- Protected calls and coroutines, none of which may swallow an overrun.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local error, find, select, type = error, string.find, select, type
local raw_create, raw_pcall, raw_resume, status = coroutine.create, pcall, coroutine.resume, coroutine.status
local cursor = core.cursor

core.raw_xpcall = xpcall

function core.with_traceback(problem)
  if type(problem) == "string" then return native.traceback(problem) end
  return problem
end

local RAISED = 4 -- see `guard/cursor.rs`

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

core.caught, core.raw_pcall = caught, raw_pcall

---The coroutines that died of an ordinary error.
---@type table<thread, true?>
local failed = setmetatable({}, { __mode = "k" })

---@param thread thread
---@param ok boolean
local function returned(thread, ok, ...)
  native.follow()
  if not ok then
    local problem = ...
    native.check_failure(problem)
    if type(problem) ~= "string" or not find(problem, "^cannot resume") then failed[thread] = true end
  end
  return ok, ...
end

---@param thread thread
local function resume(thread, ...)
  if type(thread) ~= "thread" then error("bad argument #1 to 'resume' (coroutine expected)", 2) end
  native.follow(thread)
  return returned(thread, raw_resume(thread, ...))
end

---@param ok boolean
local function or_raise(ok, ...)
  if ok then return ... end
  error((...), 0)
end

core.resume = resume

if core.backend == "luajit" then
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
  -- One that died of an overrun can no longer be interrupted, so its variables stay open.
  ---@param thread thread
  function core.close(thread)
    if status(thread) == "dead" and not failed[thread] then return true end
    native.follow(thread)
    return returned(thread, raw_close(thread))
  end
  rawset(coroutine, "close", core.close)
end
