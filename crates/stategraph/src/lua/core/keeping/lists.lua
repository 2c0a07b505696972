-- Recognises an item of a module's list by what it holds. No script code runs here.
--
-- Its label has its place, the list's length, its hash, how many equal items come before it, its neighbours' hashes,
-- and hashes of what only it holds. Saves store labels, so their form is frozen.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local ipairs, tonumber, type = ipairs, tonumber, type
local concat, format, gmatch, match, sub = table.concat, string.format, string.gmatch, string.match, string.sub

local MAX_DEPTH, MAX_FEATURES, MAX_MARKS = 3, 64, 4

---@param text string
---@return string
local function short_hash(text) return sub(native.hash(text), 1, 8) end

---The plain values in an item, each as a hash of it and its path. That of a string has an `s` in front.
---@param program stategraph.Program
---@return string[]
local function features_of(program, item)
  local features, seen, pending = {}, { [item] = true }, { { item, "", 1 } }
  for _, next_up in ipairs(pending) do
    local holder, path, depth = next_up[1], next_up[2], next_up[3]
    local code, unit = core.code_of(holder)
    if code then features[#features + 1] = "f" .. short_hash(path .. code.hash) end
    local fields = code and core.captures_of(holder, code, unit) or core.baseline_of(program, holder) or {}
    local keys, ordered = native.sorted_keys(fields)
    for place = 1, ordered do
      if #features >= MAX_FEATURES then return features end
      local value, key = fields[keys[place]], path .. core.spell(keys[place])
      local text = core.spell(value)
      if text then
        features[#features + 1] = (type(value) == "string" and "s" or "n") .. short_hash(key .. "=" .. text)
      elseif depth < MAX_DEPTH and not seen[value] then
        seen[value], pending[#pending + 1] = true, { value, key, depth + 1 }
      end
    end
  end
  return features
end

---@class stategraph.ListSurvey
---@field hashes string[]
---@field features string[][]
---@field ranks integer[] by place: how many equal items there are up to it
---@field by_hash table<string, integer[]> places
---@field by_feature table<string, integer[]> places

---@param program stategraph.Program
---@param list table
---@return stategraph.ListSurvey
local function survey(program, list)
  local baseline = program.baselines[list]
  if baseline.survey then return baseline.survey end
  local own = { hashes = {}, features = {}, ranks = {}, by_hash = {}, by_feature = {} }
  local function add(index, key, place)
    index[key] = index[key] or {}
    index[key][#index[key] + 1] = place
    return #index[key]
  end
  for place, item in ipairs(core.baseline_of(program, list) or {}) do
    local features = core.spell(item) and { core.spell(item) } or features_of(program, item)
    own.features[place], own.hashes[place] = features, short_hash(concat(features))
    own.ranks[place] = add(own.by_hash, own.hashes[place], place)
    for _, feature in ipairs(features) do
      add(own.by_feature, feature, place)
    end
  end
  baseline.survey = own
  return own
end

---@param program stategraph.Program
---@param list table
---@param place integer
---@return string
function core.label_item(program, list, place)
  local own, strings, others = survey(program, list), {}, {}
  for _, feature in ipairs(own.features[place]) do
    -- A string is most likely a name, so other values count only if there is none.
    local marks = sub(feature, 1, 1) == "s" and strings or others
    if #own.by_feature[feature] == 1 and #marks < MAX_MARKS then marks[#marks + 1] = feature end
  end
  local hashes, marks = own.hashes, concat(#strings > 0 and strings or others, ",")
  local neighbours = (hashes[place - 1] or "") .. "," .. (hashes[place + 1] or "")
  return format("%d~%d~%s~%d~%s~%s", place, #hashes, hashes[place], own.ranks[place], neighbours, marks)
end

---@param program stategraph.Program
---@param list table
---@param label string
---@return integer? place
function core.find_item(program, list, label)
  local place, length, hash, rank, neighbours, marks = match(label, "^(%d+)~(%d+)~(%x+)~(%d+)~(.-)~(.*)")
  -- Saves of format 2 have only the place.
  if not place then return tonumber(label) end
  local own = survey(program, list)
  local equal = own.by_hash[hash] and own.by_hash[hash][tonumber(rank)]
  if equal then return equal end

  local votes, best, is_tied = {}, nil, false
  for mark in gmatch(marks, "[^,]+") do
    for _, holder in ipairs(own.by_feature[mark] or {}) do
      votes[holder] = (votes[holder] or 0) + 1
      if not best or votes[holder] > votes[best] or holder == best then
        best, is_tied = holder, false
      elseif votes[holder] == votes[best] then
        is_tied = true
      end
    end
  end
  if best and not is_tied then return best end

  place = tonumber(place)
  local same_neighbours = neighbours == (own.hashes[place - 1] or "") .. "," .. (own.hashes[place + 1] or "")
  return same_neighbours and #own.hashes == tonumber(length) and place or nil
end
