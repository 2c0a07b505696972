-- Gives each program its own string methods.
--
-- Lua has one metatable for all strings. So each program has one of its own, whose `__index` is its own
-- `string`, and `dispatch.lua` puts that in place whenever a call goes to another program than the one before.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local next, rawget, rawset, setmetatable, type = next, rawget, rawset, setmetatable, type
local library, original = string, getmetatable("")

-- The table that has the fields that the host left in the original.
local hosts_fields = original

---@param own table a program's globals
---@return table
function core.new_string_metatable(own)
  local meta = native.copy(hosts_fields)
  if meta.__index == library and type(rawget(own, "string")) == "table" then
    -- What the host adds later shows through.
    meta.__index = setmetatable(own.string, { __index = library })
  end
  return meta
end

core.set_string_metatable = native.set_string_metatable

if core.backend == "luajit" then
  -- It drops all its compiled code when strings get another metatable, so the fields move instead.
  local in_use

  ---@param meta table
  function core.set_string_metatable(_, meta)
    if not in_use then
      in_use = {}
      hosts_fields = in_use
    end
    for event, handler in next, original do in_use[event], original[event] = handler, nil end
    in_use = meta
    for event, handler in next, meta do
      rawset(original, event, handler)
      meta[event] = nil
    end
  end
end
