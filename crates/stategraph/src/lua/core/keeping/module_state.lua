-- What play changed in modules, as records, and back. Saves store records, so their fields are frozen.
-- No script code runs here.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local ipairs, next, rawequal, setmetatable, sort, type = ipairs, next, rawequal, setmetatable, table.sort, type
local NIL, SOFT, UNSTORED = core.NIL, core.SOFT, core.UNSTORED

---The changes to one table.
---@class stategraph.ChangeRecord
---@field address string
---@field home string
---@field version string that of its home
---@field is_held boolean? whether play data leads to it
---@field fields table<any, any> with `NIL` for a key that is gone
---@field metatable any? if that has changed
---@field borrowed table? the table itself, if it is play data that the module only refers to

---@param program stategraph.Program
---@param is_held table<any, any> what play data leads to
---@param only_held boolean
---@return stategraph.ChangeRecord[]
function core.record_changes(program, is_held, only_held)
  local records = {}
  local function add(address, home, record)
    record.address, record.home, record.version = address, home, core.version_of(program, home)
    records[#records + 1] = setmetatable(record, SOFT)
  end
  for _, value in ipairs(core.changed_tables(program)) do
    local address = (is_held[value] or not only_held) and core.address_of(program, value)
    local baseline, old_meta = core.baseline_of(program, value)
    local fields, meta = address and core.changes_in(value, baseline), native.metatable(value)
    if address and value == program.globals then
      for key, item in next, fields do
        add(address, "." .. (type(key) == "string" and key or ""), { fields = setmetatable({ [key] = item }, SOFT) })
      end
    elseif address then
      local record = { fields = fields, is_held = is_held[value] and true }
      if not rawequal(meta, old_meta) then record.metatable = meta or NIL end
      add(address, program.places[value].home, record)
    end
  end
  for value in next, only_held and {} or program.borrowed do
    local address = core.address_of(program, value)
    if address then add(address, "", { fields = {}, is_held = true, borrowed = value }) end
  end
  for value, stray in next, core.strays do
    if stray.baseline and is_held[value] and stray.header.graph == program.name then
      add(stray.header.address, "", { fields = core.changes_in(value, stray.baseline), is_held = true })
    end
  end
  sort(records, function(a, b) return a.address < b.address or (a.address == b.address and a.home < b.home) end)
  return records
end

---@param record stategraph.ChangeRecord
---@return string
local function subject_of(record)
  local _, phrase = core.read_address(record.address)
  return phrase == native.phrase("") and native.phrase("\t" .. record.home) or phrase
end

---Leaves out, and reports, the changes that may be a cache of code that has been edited.
---@param program stategraph.Program the new version
---@param records stategraph.ChangeRecord[]
---@return stategraph.ChangeRecord[]
function core.surviving_changes(program, records)
  local kept = {}
  for _, record in ipairs(records) do
    if record.is_held or record.version == core.version_of(program, record.home) then
      kept[#kept + 1] = record
    else
      local edited = string.sub(record.home, 1, 1) == "/" and "that `data`" or "its module, or one that it requires,"
      core.lose(
        program.name,
        subject_of(record),
        "it starts afresh, since " .. edited .. " was edited",
        program,
        record.home
      )
    end
  end
  return kept
end

---@param program stategraph.Program
---@param record stategraph.ChangeRecord
---@param is_gentle boolean? whether to leave the fields that play has changed here too
function core.apply_changes(program, record, is_gentle)
  local target = not record.borrowed and core.look_up(program, record.address) or nil
  local baseline = target and core.baseline_of(program, target)
  if not target or not baseline then
    if not target and not record.is_held then
      core.lose(program.name, subject_of(record), "it is gone, with what play had changed in it", program, record.home)
    end
    return
  end
  for key, value in next, record.fields do
    if rawequal(value, UNSTORED) or native.metatable(value) == UNSTORED then
      local why = "it starts afresh, since it held something that cannot be saved"
      core.lose(program.name, subject_of(record), why, program, record.home)
    elseif not is_gentle or rawequal(native.field(target, key), baseline[key]) then
      if rawequal(value, NIL) then value = nil end
      native.set_field(target, key, value)
    end
  end
  local meta = record.metatable
  if type(meta) == "table" and meta ~= UNSTORED and native.field(meta, "__gc") == nil and target ~= program.globals then
    native.set_metatable(target, not rawequal(meta, NIL) and meta or nil)
  end
end
