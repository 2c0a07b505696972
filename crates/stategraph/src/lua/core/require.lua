-- `require`, for one program.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local concat, error, rawget, type = table.concat, error, rawget, type
local globals, host_modules, standard = _G, core.host_modules, core.standard

-- Lua's libraries that are not copied for each program. All but `_G` are there only if the host provides them.
local OTHER_LIBRARIES = { _G = true, debug = true, io = true, os = true, package = true }

---Sets `program.start`, and `require` in its globals.
---@param program stategraph.Program
---@param find stategraph.Find
function core.add_require(program, find)
  local own, chunks, loaded = program.globals, program.chunks, program.loaded
  ---@type table<string, string>, string[]
  local dotted_names, loading = {}, {}

  ---@param name string
  ---@param script stategraph.Script
  local function load_module(name, script, ...)
    local unit, is_outermost = core.new_unit(program, script, own, name), #loading == 0
    core.before_module(program, script)
    -- A top level draws from a stream of its own, so that it makes no difference when it runs.
    local plays_stream = is_outermost and native.begin_own_stream()
    loading[#loading + 1], program.units[name] = name, unit
    local ok, result = core.raw_xpcall(native.instantiate(script.chunk, own, unit), core.with_traceback, ...)
    loading[#loading] = nil
    if plays_stream then program.seed = native.end_own_stream(plays_stream) or program.seed end
    if result == nil then result = true end
    if ok then
      loaded[name], chunks[name], program.locals_of[unit.locals] = result, script, name
      program.load.modules[#program.load.modules + 1] = name
    end
    if is_outermost and program.batches[1] then core.finish_load(program) end
    if not ok then error(result, 0) end
    return result
  end

  local function require(written)
    local name = dotted_names[written]
    if not name then
      if type(written) ~= "string" then error("`require` takes the name of a module", 2) end
      name = native.module_name(written)
      dotted_names[written] = name
    end
    local module = loaded[name] or host_modules[written]
    if module == nil then module = host_modules[name] end
    local requirer = program.units[loading[#loading]]
    if requirer then requirer.required[name] = true end
    if module ~= nil then return module end

    local path, script, problem = find(name, not chunks[name])
    if problem then
      local library = not path and (standard[name] or OTHER_LIBRARIES[name]) and (rawget(own, name) or globals[name])
      if type(library) == "table" then return library end
      if not path then program.refusal = { raised = problem, unknown = name } end
      error(problem, 2)
    end
    for place = 1, #loading do
      if loading[place] == name then
        local cycle = concat(loading, " -> ", place) .. " -> " .. name
        program.refusal = { raised = "modules require each other: " .. cycle }
        error(program.refusal.raised, 2)
      end
    end
    return load_module(name, script or chunks[name], written, path)
  end

  own.require = require

  function program.start(name)
    core.enter(program)
    -- An overrun may have left some there.
    loading = {}
    return require(name)
  end
end
