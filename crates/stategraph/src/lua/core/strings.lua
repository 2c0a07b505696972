-- Lua has one metatable for all strings, and each program needs its own: see `program/strings.rs`.

---@type stategraph.Native, stategraph.Core
local _, core = ...

local next, rawget, rawset, setmetatable, type = next, rawget, rawset, setmetatable, type
local library, original = string, getmetatable("")

-- On LuaJIT, the original stays in place, and holds the fields of the metatable in use.
local hosts_fields = {}
local in_use = hosts_fields

---@param own table a program's globals
---@return table
function core.new_string_metatable(own)
  local meta, fields = {}, in_use == hosts_fields and original or hosts_fields
  for event, handler in next, fields do meta[event] = handler end
  if meta.__index == library and type(rawget(own, "string")) == "table" then
    -- What the host adds later shows through.
    meta.__index = setmetatable(own.string, { __index = library })
  end
  return meta
end

---For LuaJIT, which drops all its compiled code when strings get another metatable.
---@param meta table
function core.move_in_string_metatable(meta)
  for event in next, in_use do in_use[event] = nil end
  for event, handler in next, original do in_use[event] = handler end
  for event in next, original do
    if meta[event] == nil then original[event] = nil end
  end
  for event, handler in next, meta do rawset(original, event, handler) end
  in_use = meta
end
