-- The floor for updates: every instance's handler, and nothing else.

---@type table<string, function>, Mover[], string[]
local module, selfs, names = ...

local handlers = {}
for i = 1, #selfs do handlers[i] = module[names[i]] end

---@param dt number
---@return integer moves
return function(dt)
  local h, s = handlers, selfs
  for i = 1, #s do h[i](s[i], dt) end
  return 0
end
