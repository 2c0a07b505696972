-- `load` and its kin, for one program: they take no bytecode, and never give the host's own globals.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local concat, error, find, pcall, tonumber, type = table.concat, error, string.find, pcall, tonumber, type
local globals, getfenv, setfenv = _G, rawget(_G, "getfenv"), rawget(_G, "setfenv")

---@param reader fun(): any
---@return string
local function read_all(reader)
  local pieces = {}
  while true do
    local piece = reader()
    if piece == nil or piece == "" then return concat(pieces) end
    if type(piece) ~= "string" then error("reader function must return a string", 0) end
    pieces[#pieces + 1] = piece
  end
end

---A function or a level of the stack, as seen from one level further in.
---@param target any
---@return any
local function from_wrapper(target)
  local level = tonumber(target or 1)
  return level and level > 0 and level + 1 or target
end

---@param own table a program's globals
function core.add_loaders(own)
  if core.trusted then return end

  function own.load(text, name, mode, scope)
    if type(text) == "function" then
      local ok, read = pcall(read_all, text)
      if not ok then return nil, read end
      text = read
    end
    if type(mode) == "string" and not find(mode, "t") then
      return nil, "attempt to load a text chunk (mode is '" .. mode .. "')"
    end
    local chunk, problem = native.load(text, name, scope or own)
    if chunk then return chunk end
    return nil, problem
  end

  core.loaders[own.load] = true
  if not getfenv then return end
  own.loadstring = own.load

  function own.getfenv(target)
    local scope = getfenv(from_wrapper(target))
    native.keep_fast(own)
    return scope == globals and own or scope
  end

  function own.setfenv(target, scope)
    target = from_wrapper(target)
    if getfenv(target) == globals then error("'setfenv' cannot change environment of given object", 2) end
    local changed = setfenv(target, scope)
    native.keep_fast(own)
    return changed
  end
end

if not core.trusted then
  for _, name in next, { "getfenv", "load", "loadstring", "require", "setfenv" } do rawset(globals, name, nil) end
end
