-- `can_go` and its like: Rust names each expression that the outcome hangs on, and this reads it.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local error, tostring, type = error, tostring, type
local inquiries, methods = native.wrapped, core.methods
local raw_xpcall, with_traceback = core.raw_xpcall, core.with_traceback

---An expression to read with the script's own payload. Or it is in a list with where its `event` comes from, and the
---constant; there, one that is given the payload is a `pass`.
---@alias stategraph.Reading function|[function, "given"|"constant"|"computed", any]

---@param step string|stategraph.Reading
---@return string outcome
local function outcome(self, payload, step)
  local computed
  while type(step) ~= "string" do
    local expression, source, event = step, nil, payload
    if type(step) == "table" then expression, source = step[1], step[2] end
    if source == "constant" then event = step[3] elseif source == "computed" then event = computed end
    local ok, result = raw_xpcall(expression, with_traceback, self, event)
    if not ok then
      native.check_failure(result)
      result = native.spell_out(tostring(result))
    end
    if source == "given" then computed = result end
    step = inquiries.answer(self, ok, result) or "ignored"
  end
  return step
end

function methods.can_go(self, state, args, options)
  local step, problem = inquiries.can_go(self, state, options)
  if problem then error(problem, 2) end
  return outcome(self, args, step) == "taken"
end

function methods.can_take(self, event, payload)
  local step, problem = inquiries.can_take(self, event)
  if problem then error(problem, 2) end
  return outcome(self, payload, step) == "taken"
end

function methods.can_take_command(self, command, payload)
  local step, problem = inquiries.can_take_command(self, command)
  if problem then error(problem, 2) end
  return outcome(self, payload, step)
end
