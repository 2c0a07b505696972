-- A program is one version of one graph's scripts: its own globals and its own copy of each module.

---@type stategraph.Native, stategraph.Core
local _, core = ...

local pcall, rawset, setmetatable = pcall, rawset, setmetatable
local standard = core.standard

---@param find stategraph.Find
---@return stategraph.Program
function core.new_program(find)
  local own = core.new_globals()
  local program = { globals = own, chunks = {}, loaded = {}, modules = {}, data = {}, loops = {} }
  program.string_metatable = core.new_string_metatable(own)
  core.add_require(program, find)
  core.add_loaders(own)
  return program
end

---What an expression sees: its module's fields, then the globals.
---@param program stategraph.Program
---@param module table?
---@return table
function core.expression_scope(program, module)
  local own = program.globals
  if not module then return own end
  return setmetatable({}, {
    __index = function(_, name)
      local field = module[name]
      if field == nil then return own[name] end
      return field
    end,
  })
end

---What inline code sees: the same as an expression. It writes to a field that the module has, or else to a global.
---@param program stategraph.Program
---@param module table?
---@return table
function core.inline_scope(program, module)
  local own = program.globals
  if not module then return own end
  return setmetatable({}, {
    __index = function(scope, name)
      local field = module[name]
      if field ~= nil then return field end
      -- The standard library stays as it is, so it is looked up only once.
      if standard[name] then rawset(scope, name, own[name]) end
      return own[name]
    end,
    __newindex = function(_, name, value)
      if module[name] == nil then own[name] = value else module[name] = value end
    end,
  })
end

---Through `__index`, since a module may inherit from another.
---@param module table
---@param name string
function core.field(module, name)
  local ok, value = pcall(function() return module[name] end)
  return ok and value or nil
end
