-- What `self:visit_of` returns: an instance and the number of one of its visits.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local error, next, setmetatable, type = error, next, setmetatable, type
local cursor, fail, index_of, visits = core.cursor, core.fail, core.index_of, native.visits

---@type table<string, function>
local methods = {}
local visit_meta = { __index = methods, __metatable = false }

for _, name in next, { "time", "args", "mem", "add_tag", "remove_tag" } do
  methods[name] = function(visit, tag)
    if type(visit) ~= "table" or not visit[2] then
      error("`" .. name .. "` needs a visit: write `visit:" .. name .. "(...)`, with a colon", 2)
    end
    local answer, problem = visits[name](index_of[visit[1]], cursor[1], visit[2], tag)
    if problem then fail(visit[1], name, problem) end
    return answer
  end
end

function core.methods.visit_of(self, state)
  local number, problem = visits.visit_of(index_of[self], cursor[1], state)
  if problem then fail(self, "visit_of", problem) end
  return number and setmetatable({ self, number }, visit_meta)
end
