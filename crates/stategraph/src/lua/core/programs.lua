-- A program is one version of one graph's scripts: its own globals and its own copy of each module.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local error, next, pcall, rawget, setmetatable, type = error, next, pcall, rawget, setmetatable, type
local rawset = rawset
local globals, host_modules = _G, core.host_modules

-- Each program gets copies of these, so that what one adds to `math` no other sees.
---@type table<string, true>
local standard = {}
for name in next, globals do standard[name] = true end
standard.shared, standard._G = nil, nil
for name in next, core.host_names do standard[name] = nil end
core.standard = standard

---@return table
local function new_globals()
  local own = { shared = core.shared }
  for name in next, standard do
    local value = rawget(globals, name)
    if type(value) == "table" then
      own[name] = {}
      for key, item in next, value do own[name][key] = item end
    else
      own[name] = value
    end
  end
  own._G = own
  -- What the host adds, now or later, shows through.
  return setmetatable(own, { __index = globals, __metatable = false })
end

---@param find fun(name: string, by: string?, compile: boolean): function?, string?
---@return stategraph.Program
function core.new_program(find)
  local own = new_globals()
  local chunks, loaded, loading = {}, {}, {}

  local function require(name)
    if type(name) ~= "string" then error("`require` takes the name of a module", 2) end
    local module = loaded[name]
    if module == nil then module = host_modules[name] end
    if module ~= nil and #loading == 0 then return module end

    local chunk, problem = find(name, loading[#loading], module == nil and not chunks[name])
    if module ~= nil then return module end
    if problem then error(problem, 2) end
    for place = 1, #loading do
      if loading[place] == name then
        error("modules require each other: " .. table.concat(loading, " -> ", place) .. " -> " .. name, 2)
      end
    end
    chunk = native.bind_chunk(chunk or chunks[name], own)
    loading[#loading + 1] = name
    local ok, result = core.raw_xpcall(chunk, core.with_traceback, name)
    loading[#loading] = nil
    native.unbind_chunk(chunk)
    if not ok then error(result, 0) end
    if type(result) ~= "table" then error(native.not_a_table(name, type(result)), 0) end
    loaded[name] = result
    return result
  end

  own.require = require

  -- The graph stands first among those that are loading, so that what it names is not taken for
  -- something that a handler requires. An overrun may have left others there.
  local function start(name)
    loading = { "" }
    local module = require(name)
    loading = {}
    return module
  end

  if not core.trusted then
    function own.load(text, name, _, scope) return native.load(text, name, scope or own) end
  end

  return { globals = own, chunks = chunks, start = start, modules = {}, data = {}, loops = {} }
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
