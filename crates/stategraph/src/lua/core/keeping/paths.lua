-- Says where values are in play, for errors and reports. No script code runs here.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local ipairs, sub, type = ipairs, string.sub, type

---@class stategraph.Path
---@field value any
---@field root "self"|"shared"|"slot"|"module"
---@field index integer? of the instance, or the slot
---@field steps string such as `.bag[2]`
---@field what string? for a module's table, in words
---@field is_key boolean? whether the value is a key of the table at that path

---@param key any
---@return string
local function step_for(key)
  if type(key) == "string" then return native.path_step(key) end
  return "[" .. (core.spell(key) or "a table") .. "]"
end

---The nearest path to each wanted value, nearest first.
---@param selfs table<integer, table|false>
---@param shared table?
---@param values table<integer, any>
---@param wanted table<any, any>
---@param is_for_save boolean whether to keep to what can fail a save
---@return stategraph.Path[]
function core.find_paths(selfs, shared, values, wanted, is_for_save)
  local paths, pending, seen, is_root = {}, {}, {}, { [core.shared] = true }
  local function reach(value, from, step, is_key)
    if value == nil or core.spell(value) or seen[value] or (core.builtins[value] and not wanted[value]) then return end
    local path = {
      value = value,
      root = from.root,
      index = from.index,
      what = from.what,
      steps = from.steps .. step,
      is_key = is_key,
    }
    local list = wanted[value] and paths or pending
    seen[value], list[#list + 1] = true, path
  end
  reach(shared, { root = "shared", steps = "" }, "")
  for _, index in ipairs((native.sorted_keys(selfs))) do
    is_root[selfs[index]] = true
    reach(selfs[index], { root = "self", index = index, steps = "" }, "")
  end
  for _, slot in ipairs((native.sorted_keys(values))) do
    reach(core.record_task(values[slot]), { root = "slot", index = slot, steps = "" }, "")
  end
  for _, graph in ipairs(is_for_save and {} or (native.sorted_keys(core.playing))) do
    for _, value in ipairs(core.changed_tables(core.playing[graph])) do
      local address = core.address_of(core.playing[graph], value)
      if address then
        reach(value, { root = "module", what = select(2, core.read_address(address)), steps = "" }, "")
      end
    end
  end

  for _, path in ipairs(pending) do
    local value, meta = path.value, native.metatable(path.value)
    local code, unit = core.code_of(value)
    local is_self = is_root[value] or meta == core.instance_meta
    if code then
      local captures = core.captures_of(value, code, unit)
      for _, name in ipairs((native.sorted_keys(captures))) do
        reach(captures[name], path, "<local " .. name .. ">")
      end
    elseif
      type(value) == "table"
      and value ~= _G
      and not (is_for_save and (meta == core.SOFT or core.owners[value]))
    then
      for _, key in ipairs((native.sorted_keys(value))) do
        if not (is_for_save and is_self and type(key) == "string" and sub(key, 1, 1) == "_") then
          reach(key, path, "", true)
          reach(native.field(value, key), path, step_for(key))
        end
      end
      if not is_self then reach(meta, path, wanted[meta] and "" or "<metatable>") end
    end
  end
  return paths
end
