-- `can_go` and `can_take`: Rust names each expression that its verdict hangs on, and this reads it.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local error, tostring, type = error, tostring, type
local inquiries, methods = native.wrapped, core.methods
local raw_xpcall, with_traceback = core.raw_xpcall, core.with_traceback

---@param step boolean|function|[function, any]
---@return boolean
local function verdict(self, payload, step)
  while type(step) ~= "boolean" do
    local expression, event = step, payload
    if type(step) == "table" then expression, event = step[1], step[2] end
    local ok, result = raw_xpcall(expression, with_traceback, self, event)
    if not ok then
      native.check_failure(result)
      result = native.spell_out(tostring(result))
    end
    step = inquiries.answer(self, ok, result) or false
  end
  return step
end

function methods.can_go(self, state, args, options)
  local step, problem = inquiries.can_go(self, state, options)
  if problem then error(problem, 2) end
  return verdict(self, args, step)
end

function methods.can_take(self, event, payload)
  local step, problem = inquiries.can_take(self, event)
  if problem then error(problem, 2) end
  return verdict(self, payload, step)
end
