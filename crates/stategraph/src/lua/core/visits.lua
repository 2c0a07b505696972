-- What `self:visit_of` returns: an instance and the number of one of its visits.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local error, next, setmetatable, type = error, next, setmetatable, type
local visits = native.visits

---@type table<string, function>
local methods = {}
local visit_meta = { __index = methods, __metatable = false }
core.visit_meta = visit_meta

for _, name in next, { "time", "args", "mem", "add_tag", "remove_tag" } do
  methods[name] = function(visit, tag)
    if type(visit) ~= "table" or not visit[2] then
      error("`" .. name .. "` needs a visit: write `visit:" .. name .. "(...)`, with a colon", 2)
    end
    return (visits[name](visit[1], visit[2], tag))
  end
end

function core.methods.visit_of(self, state)
  local number = visits.visit_of(self, state)
  return number and setmetatable({ self, number }, visit_meta)
end
