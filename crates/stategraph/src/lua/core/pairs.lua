-- A `pairs` whose order does not depend on addresses or hash seeds.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local error, next, rawequal, rawget, type = error, next, rawequal, rawget, type
local metatable, raw_pairs, raw_sort = native.metatable, pairs, table.sort
local index_of = core.index_of

local KEY_RANK = { number = 1, string = 2, boolean = 3 }

-- Keys of other types have no order, but instances go by their place.
---@param keys any[]
---@return boolean has_objects whether any key is of another type
local function sort_mixed(keys)
  local seen, unordered = {}, 0
  for place = 1, #keys do
    local key = keys[place]
    if not KEY_RANK[type(key)] then
      seen[key] = index_of[key] or 2 ^ 32 + place
      if not index_of[key] then unordered = unordered + 1 end
    end
  end
  if unordered > 1 then native.note_unordered_walk() end
  raw_sort(keys, function(a, b)
    local rank, other = KEY_RANK[type(a)] or 4, KEY_RANK[type(b)] or 4
    if rank ~= other then return rank < other end
    if rank == 3 then return b and not a end
    if rank == 4 then return seen[a] < seen[b] end
    return a < b
  end)
  return next(seen) ~= nil
end

---@param keys any[]
---@param guess integer
---@return integer
local function place_of(keys, key, guess)
  if rawequal(keys[guess], key) then return guess end
  for place = 1, #keys do
    if rawequal(keys[place], key) then return place end
  end
  error("invalid key to 'next'", 3)
end

local walk

---Like `next`, an iterator takes any table and key. From another table or a fresh start on, a new iterator, its
---detour, answers for it.
---@param keys { detour: function?, detour_source: table? } those of the first iterator
---@param target table
local function take_detour(keys, target, after)
  if after == nil or not rawequal(target, keys.detour_source) then
    keys.detour, keys.detour_source = walk(target, false), target
  end
  return keys.detour(target, after)
end

---Gives an iterator, which is fastest when a `for` loop drives it.
---@param source table
---@param is_plain boolean whether it is known to have no metatable
---@return fun(target: table?, after: any): any, any
function walk(source, is_plain)
  local keys, count, strings, in_place = {}, 0, 0, 0
  for key in next, source do
    count = count + 1
    keys[count] = key
    if key == count then
      in_place = in_place + 1
    elseif type(key) == "string" then
      strings = strings + 1
    end
  end
  -- Objects cannot be compared with `~=`, which may run their `__eq`.
  local has_objects = false
  if strings == count then
    raw_sort(keys)
  elseif in_place < count then
    has_objects = sort_mixed(keys)
  end

  local place = 0
  return function(target, after)
    local at = place
    if (at == 0 or has_objects or after ~= keys[at]) and target ~= nil then
      if keys.detour or (after == nil and at > 0) or not rawequal(target, source) then
        place = 0
        return take_detour(keys, target, after)
      end
      if after ~= nil then at = place_of(keys, after, at) end
    end
    while true do
      at = at + 1
      local key = keys[at]
      if key == nil then return nil, nil end
      local value
      if is_plain then value = source[key] else value = rawget(source, key) end
      if value ~= nil then
        place = at
        return key, value
      end
    end
  end
end

function _G.pairs(source)
  if type(source) ~= "table" then
    if type(source) == "userdata" then return raw_pairs(source --[[@as table]]) end
    error("bad argument #1 to 'pairs' (table expected, got " .. type(source) .. ")", 2)
  end
  local meta = metatable(source)
  local custom = meta and rawget(meta, "__pairs")
  if not custom then return walk(source, not meta), source, nil end
  local step, state, first = custom(source)
  return step, state, first
end
