-- Finds what holds the most memory. Sizes are estimates, and no script code runs.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local next, rawget, select, setmetatable, type = next, rawget, select, setmetatable, type
local ceil, globals, upvalue = math.ceil, _G, native.upvalue
-- LuaJIT has no `rawlen`, and no `__len` for tables.
local length = rawget(_G, "rawlen") or function(list) return #list end

-- These bound the time that a survey takes. Of a wider table, a sample stands for the whole.
local MAX_NODES, MAX_WIDTH, MAX_PATH = 200000, 5000, 6
local OBJECT_BYTES, ENTRY_BYTES, LONG_STRING = 56, 20, 256

---A table, a function or a long string, as it was first reached.
---@class stategraph.Node
---@field value any
---@field owner any the table or function that holds it
---@field key any its key there, or the number of the upvalue
---@field parent stategraph.Node?
---@field weight number how many it stands for
---@field bytes number with all that was first reached through it
---@field largest stategraph.Node? the child with the most bytes
---@field name string? a root's
---@field local_name string? an upvalue's
---@field instance integer? the index of the instance whose var it is

---@return stategraph.Node[] nodes parents before children
local function survey()
  local nodes, seen = {}, { [core] = true, [native] = true }
  for _, own in next, core do seen[own] = true end
  for instance in next, core.index_of do seen[instance] = true end

  local function add(node)
    nodes[#nodes + 1], node.weight, node.bytes = node, node.weight or 1, 0
    if type(node.value) ~= "string" then seen[node.value] = true end
  end
  local function is_node(value)
    local kind = type(value)
    if kind == "string" then return #value >= LONG_STRING end
    return (kind == "table" or kind == "function") and not seen[value]
  end
  local function reach(parent, key, value, weight)
    if #nodes < MAX_NODES and is_node(value) then
      add({ value = value, owner = parent.value, key = key, parent = parent, weight = weight })
    elseif type(value) == "string" or is_node(value) then
      parent.bytes = parent.bytes + weight * (type(value) == "string" and 24 + #value or OBJECT_BYTES)
    end
  end

  add({ value = core.shared, name = "shared" })
  for index, instance in next, core.selfs do
    for key, value in next, instance or {} do
      if is_node(value) then add({ value = value, owner = instance, key = key, name = "self", instance = index }) end
    end
  end
  for _, program in next, core.programs do
    seen[program] = true
    for name, module in next, program.modules do add({ value = module, name = name }) end
    add({ value = program.globals, name = "_G" })
  end
  add({ value = globals, name = "_G" })
  for slot, value in next, core.values do
    if is_node(value) then add({ value = value, owner = core.values, key = slot, name = "" }) end
  end

  local place = 1
  while nodes[place] do
    local node = nodes[place]
    local value, count = node.value, 0
    if type(value) == "table" then
      for _ in next, value do count = count + 1 end
      local stride, turn = ceil(count / MAX_WIDTH), 0
      for key, item in next, value do
        if turn % stride == 0 then
          reach(node, key, item, node.weight * stride)
          reach(node, nil, key, node.weight * stride)
        end
        turn = turn + 1
      end
    elseif type(value) == "function" then
      while upvalue(value, count + 1) do
        count = count + 1
        local name, item = upvalue(value, count)
        if not string.find(name or "", core.MARKER, 1, true) then reach(node, count, item, node.weight) end
      end
    end
    node.bytes = node.bytes + node.weight * (type(value) == "string" and #value or OBJECT_BYTES + count * ENTRY_BYTES)
    place = place + 1
  end
  return nodes
end

---Adds up the bytes, and gives the largest root. One var of all instances counts as one.
---@param nodes stategraph.Node[]
---@return stategraph.Node root
---@return number bytes
local function largest_root(nodes)
  local totals, leaders, best = {}, {}, nil
  for place = #nodes, 1, -1 do
    local node = nodes[place]
    local parent = node.parent
    if parent then
      parent.bytes = parent.bytes + node.bytes
      if not parent.largest or node.bytes > parent.largest.bytes then parent.largest = node end
    else
      local group = node.instance and node.key or node.name == "" and core.values or node
      totals[group] = (totals[group] or 0) + node.bytes
      if not leaders[group] or node.bytes >= leaders[group].bytes then leaders[group] = node end
      if not best or totals[group] > totals[best] then best = group end
    end
  end
  return leaders[best], totals[best]
end

-- The holder that was found last. Weak, so that a reload or a despawn can still free it.
local holder = setmetatable({}, { __mode = "v" })

---Follows the largest root down for as long as one child holds most of it.
---@return stategraph.Node[] path
---@return number bytes
function core.find_holder()
  local root, bytes = largest_root(survey())
  local path, depth_of, is_chain = { root }, {}, false
  while #path < MAX_PATH do
    local child = path[#path].largest
    if not child or child.key == nil or child.weight > 1 or child.bytes * 2 < root.bytes then break end
    -- A key that comes again is the link of a list, whose head is the holder.
    local link = type(child.owner) == "table" and depth_of[child.key]
    if link then
      for depth = #path, link, -1 do path[depth] = nil end
      is_chain = true
      break
    end
    path[#path + 1] = child
    if type(child.owner) == "table" then depth_of[child.key] = #path end
  end
  for _, node in next, path do
    if type(node.owner) == "function" then node.local_name = upvalue(node.owner, node.key) end
  end
  local last = path[#path]
  holder.owner, holder.key, holder.is_chain = last.owner or last.value, last.key, is_chain
  return path, bytes * last.bytes / root.bytes
end

---@param is_thorough boolean whether to count a table's entries, or only take its length
---@return number? size nil if the holder is gone
---@return any head if it is a linked list, which grows by getting a new one
function core.measure_holder(is_thorough)
  local value = holder.owner
  if type(value) == "function" and holder.key then
    value = select(2, upvalue(value, holder.key))
  elseif value and holder.key ~= nil then
    value = rawget(value, holder.key)
  end
  if type(value) == "string" then return #value end
  if type(value) ~= "table" then return nil end
  local size = length(value)
  for _ in next, is_thorough and value or {} do size = size + 1 end
  return size, holder.is_chain and value or nil
end
