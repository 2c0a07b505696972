-- A program is one version of one graph's scripts: its own globals and its own copy of each module.

---@type stategraph.Native, stategraph.Core
local _, core = ...

local pcall, rawset, setmetatable = pcall, rawset, setmetatable

---Adds what `keeping` needs to know of a program.
---@param program table
---@return stategraph.Program
function core.new_inventory(program)
  program.units, program.inline, program.inline_heirs, program.locals_of, program.chunks = {}, {}, {}, {}, {}
  program.batches, program.baselines, program.borrowed, program.versions, program.data_roots = {}, {}, {}, {}, {}
  program.data_batch = { image = { n = 0 }, indexed = 1, modules = {} }
  return program
end

---@param name string its graph's
---@param find stategraph.Find
---@return stategraph.Program
function core.new_program(name, find)
  local own = core.new_globals()
  local program = core.new_inventory({ name = name, globals = own, loaded = {}, modules = {}, data = {}, loops = {} })
  program.add_data, program.string_metatable = core.add_data, core.new_string_metatable(own)
  core.add_require(program, find)
  core.add_loaders(own)
  return program
end

---@param program stategraph.Program
---@param script stategraph.Script
---@param env table
---@param name string? a module's
---@return stategraph.Unit
function core.new_unit(program, script, env, name)
  return { script = script, program = program, name = name, env = env, locals = {}, required = {} }
end

---@param program stategraph.Program
---@param script stategraph.Script
---@param scope table
---@param module string?
---@return function top_level
function core.add_inline(program, script, scope, module)
  local unit = core.new_unit(program, script, scope)
  unit.module, program.inline[#program.inline + 1] = module, unit
  return script.chunk(unit)
end

---Runs `library.lua` as the one module of a program with no name.
---@param script stategraph.Script
function core.add_library(script)
  local program = core.new_inventory({ name = "", loaded = {} })
  program.units.library, core.playing[""] = core.new_unit(program, script, _G, "library"), program
  core.library = script.chunk(program.units.library)()
  rawset(table, "sort", core.library.sort)
  rawset(_G, "xpcall", core.library.xpcall)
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
      if core.standard[name] then rawset(scope, name, own[name]) end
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
