-- The methods of `self`, and the tasks that wait through some of them.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local error, next, rawequal, type = error, next, rawequal, type
local setmetatable = setmetatable
local create, running, status, yield = coroutine.create, coroutine.running, coroutine.status, coroutine.yield
local programs, selfs, values = core.programs, core.selfs, core.values
local enter, resume, raw_xpcall, with_traceback = core.enter, core.resume, core.raw_xpcall, core.with_traceback

local methods, inner, instance_meta = native.methods, native.inner, core.instance_meta
instance_meta.__index, instance_meta.__metatable = methods, false

---Whether a value is, or was, an instance's `self`.
---@return boolean
local function is_instance(value) return rawequal(native.metatable(value), instance_meta) end

local MAX_DEPTH = 64

-- Instances, classes, functions and userdata go by reference.
---@param copies table<table, table|false> false while a table is still being copied
---@param depth integer
---@return any copy
---@return string? problem
local function copy(value, copies, depth)
  if type(value) ~= "table" or is_instance(value) or core.makes_objects(value) then return value end
  if copies[value] then return copies[value] end
  if copies[value] == false then return nil, "the payload is cyclic" end
  if depth > MAX_DEPTH then return nil, "the payload is nested more than " .. MAX_DEPTH .. " deep" end
  local result, meta = {}, native.metatable(value)
  copies[value] = false
  for key, item in next, value do
    local own, problem = copy(item, copies, depth + 1)
    if problem then return nil, problem end
    result[key] = own
  end
  copies[value] = meta and setmetatable(result, meta) or result
  return result
end

function methods.send_to(self, id, name, payload)
  local own, problem = copy(payload, {}, 1)
  if problem then error(problem, 2) end
  return (inner.send_to(self, id, name, own))
end

function methods.spawn_child(self, graph, vars, options)
  local own, problem = copy({ vars, options }, {}, 0)
  if problem then error(problem, 2) end
  local id
  id, problem = native.wrapped.spawn_child(self, graph, own[1], own[2])
  if problem then error(problem, 2) end
  return id
end

---The program that each task runs, which a reload may have replaced since.
---@type table<thread, stategraph.Program>
local task_programs = setmetatable({}, { __mode = "k" })
core.task_programs = task_programs

---@type thread?
local current_task
local WAIT = {}

---@param check function the method's part in Rust
---@param amount any nil for no limit
---@param event any nil for no event
local function check_wait(check, self, amount, event)
  if core.index_of[self] and (not current_task or running() ~= current_task) then
    error("only a state's `task` can wait", 3)
  end
  check(self, amount, event)
end

function methods.wait(self, seconds)
  check_wait(inner.wait, self, seconds or false)
  yield(WAIT, false, seconds)
end

function methods.wait_frames(self, count)
  check_wait(inner.wait_frames, self, count or false)
  yield(WAIT, true, count)
end

function methods.wait_for(self, event, timeout)
  check_wait(inner.wait_for, self, timeout, event or false)
  local name, payload = yield(WAIT, false, timeout, event)
  if name and payload == nil then return true, name end
  return payload, name
end

---Runs a task until it waits, and gives what for; nothing if it has ended.
---@param thread thread
local function drive(thread, ...)
  current_task = thread
  local resumed, signal, first, amount, event = resume(thread, ...)
  current_task = nil
  if not resumed then error(signal, 0) end
  if status(thread) == "dead" then
    if not signal then error(first, 0) end
    return
  end
  if signal == WAIT then return first, amount, event end
  return true, 1
end

---@param graph integer
---@param func integer
---@param index integer
---@param slot integer
---@param thread_slot integer
function core.start_task(graph, func, index, slot, thread_slot)
  local task = programs[graph][func]
  enter(programs[graph])
  local thread = create(function(self, args) return raw_xpcall(task, with_traceback, self, args) end)
  values[thread_slot], task_programs[thread] = thread, programs[graph]
  return drive(thread, selfs[index], values[slot])
end

---@param graph integer
---@param thread_slot integer
---@param event string?
---@param slot integer
function core.resume_task(graph, thread_slot, event, slot)
  enter(programs[graph])
  return drive(values[thread_slot], event, values[slot])
end

---@param graph integer
---@param thread_slot integer
function core.cancel_task(graph, thread_slot)
  if not core.close or type(values[thread_slot]) ~= "thread" then return end
  enter(programs[graph])
  local closed, problem = core.close(values[thread_slot])
  if not closed then error(problem, 0) end
end

core.methods, core.make_data = methods, native.make_data
