-- `can_go` and `can_take`: Rust names each expression that its verdict hangs on, and this reads it.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local tostring, type = tostring, type
local cursor, fail, index_of, inquiries, methods = core.cursor, core.fail, core.index_of, native.inquiries, core.methods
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
    step = inquiries.answer(index_of[self], cursor[1], ok, result) or false
  end
  return step
end

function methods.can_go(self, state, args, options)
  local step, problem = inquiries.can_go(index_of[self], cursor[1], state, options)
  if problem then fail(self, "can_go", problem) end
  return verdict(self, args, step)
end

function methods.can_take(self, event, payload)
  local step, problem = inquiries.can_take(index_of[self], cursor[1], event)
  if problem then fail(self, "can_take", problem) end
  return verdict(self, payload, step)
end
