-- A `pairs` whose order does not depend on addresses or hash seeds.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local error, getmetatable, next, rawequal, rawget, type = error, getmetatable, next, rawequal, rawget, type
local metafield, raw_pairs, raw_sort = native.metafield, pairs, table.sort
local index_of = core.index_of

local KEY_RANK = { number = 1, string = 2, boolean = 3 }

-- Keys of other types have no order, but instances go by their place.
---@param keys any[]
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
end

---@param keys any[]
---@return integer
local function place_of(keys, key)
  for place = 1, #keys do
    if rawequal(keys[place], key) then return place end
  end
  error("invalid key to 'next'", 3)
end

---Gives the iterator, which is fastest when a `for` loop drives it. Like `next`, it also takes any other
---table or key; from another table or a fresh start on, a new iterator, the detour, answers for it.
---@param source table
---@return fun(table: table?, key: any): any, any
local function walk(source)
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
  if strings == count then
    raw_sort(keys)
  elseif in_place < count then
    sort_mixed(keys)
  end

  -- `last` is the key that it gave last. Before the first and after the last, it is one that no caller has.
  local place, last, detour = 0, keys, nil
  return function(target, after)
    local at = place
    if after ~= last and target ~= nil then
      if detour or not rawequal(target, source) or (after == nil and at > 0) then
        if after == nil or not detour or not rawequal(target, detour.source) then
          detour, last = { source = target, step = walk(target) }, keys
        end
        return detour.step(target, after)
      elseif after ~= nil then
        at = place_of(keys, after)
      end
    end
    for candidate = at + 1, count do
      local key = keys[candidate]
      local value = rawget(source, key)
      if value ~= nil then
        place, last = candidate, key
        return key, value
      end
    end
    place, last = count + 1, keys
    return nil, nil
  end
end

function _G.pairs(source)
  if type(source) ~= "table" then
    if type(source) == "userdata" then return raw_pairs(source --[[@as table]]) end
    error("bad argument #1 to 'pairs' (table expected, got " .. type(source) .. ")", 2)
  end
  local custom = getmetatable(source) ~= nil and metafield(source, "__pairs")
  if not custom then return walk(source), source, nil end
  local step, state, first = custom(source)
  return step, state, first
end
