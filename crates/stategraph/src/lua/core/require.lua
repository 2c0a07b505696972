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

  local function require(written)
    local name = dotted_names[written]
    if not name then
      if type(written) ~= "string" then error("`require` takes the name of a module", 2) end
      name = native.module_name(written)
      dotted_names[written] = name
    end
    local module = loaded[name] or host_modules[written]
    if module == nil then module = host_modules[name] end
    if module ~= nil and #loading == 0 then return module end

    local path, chunk, problem = find(name, loading[#loading], module == nil and not chunks[name])
    if module ~= nil then return module end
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
    chunk = native.bind_chunk(chunk or chunks[name], own)
    loading[#loading + 1] = name
    local ok, result = core.raw_xpcall(chunk, core.with_traceback, written, path)
    loading[#loading] = nil
    native.unbind_chunk(chunk)
    if not ok then error(result, 0) end
    if result == nil then result = true end
    loaded[name] = result
    return result
  end

  own.require = require

  -- The graph stands first among those that are loading, so that what it names is not taken for
  -- something that a handler requires. An overrun may have left others there.
  function program.start(name)
    core.enter(program)
    loading = { "" }
    local module = require(name)
    loading = {}
    return module
  end
end
