-- Addresses: what identifies a class or a function across reloads and processes. No script code runs here.
--
-- An address is a line with a letter for its kind and the name of its graph, then its best routes, a line each.
-- The letter is `f` for a function, `t` for a table, and `s` for a table that is its own `__index`.
-- Saves store addresses, so their form is frozen.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local next, rawequal, rawget, setmetatable, type = next, rawequal, rawget, setmetatable, type
local find, gmatch, match, sub = string.find, string.gmatch, string.match, string.sub
local concat, sort = table.concat, table.sort
local follow_route, for_each_step, locals_of = core.follow_route, core.for_each_step, core.locals_of

local MAX_ROUTES, MAX_STEPS = 8, 12

---Without the letter. A value keeps its entry when its program is replaced, so that it can still be saved.
---@type table<table|function, string>
local addresses = core.addresses
---What modules use as a metatable, or as an `__index`.
---@type table<table, true>
local prototypes = setmetatable({}, { __mode = "k" })
setmetatable(addresses, { __mode = "k" })

---@class stategraph.Place
---@field depth integer the steps of its shortest route
---@field links { from: stategraph.Place, step: string }[]
---@field shortest string[]?
---@field all string[]?

---Places in a list and upvalues change with small edits, so routes with those count only if there is no other.
---@param routes string[]
---@return string[]
local function best(routes)
  local firm = {}
  for _, route in next, routes do
    if not find(route, "\t[#:]") then firm[#firm + 1] = route end
  end
  routes = #firm > 0 and firm or routes
  if #routes > 1 then sort(routes, function(a, b) return #a < #b or (#a == #b and a < b) end) end
  for place = #routes, MAX_ROUTES + 1, -1 do routes[place] = nil end
  return routes
end

---@param place stategraph.Place
---@param which "shortest"|"all"
---@return string[]
local function routes_to(place, which)
  if place[which] then return place[which] end
  local routes = {}
  for _, link in next, place.links do
    local leads_down = link.from.depth < place.depth
    if leads_down or which == "all" then
      -- Only the shortest routes are sure to have no loop.
      for _, route in next, routes_to(link.from, leads_down and which or "shortest") do
        routes[#routes + 1] = route .. link.step
      end
    end
  end
  place[which] = best(routes)
  return place[which]
end

---Walks the modules level by level, so that the result does not depend on the order within a table.
---@param program stategraph.Modules
---@return table<table|function, stategraph.Place>
local function map(program)
  local places, found, depth = {}, {}, 0
  local function link(value, from, step)
    if not places[value] then places[value], found[#found + 1] = { depth = depth, links = {} }, value end
    local links = places[value].links
    links[#links + 1] = { from = from, step = step }
  end
  local function root(module) return { depth = -1, shortest = { module }, all = { module } } end

  link(program.globals, root(""), "")
  for module, value in next, program.loaded do
    if type(value) == "table" or type(value) == "function" then link(value, root(module), "") end
  end
  while depth < MAX_STEPS and #found > 0 do
    local level = found
    found, depth = {}, depth + 1
    for module in next, depth == 1 and program.loaded or {} do
      for name, value in next, locals_of(program, module) do
        if value then link(value, root(module), "\t=" .. name) end
      end
    end
    for _, holder in next, level do
      local is_class = type(holder) == "table" and core.makes_objects(holder)
      for_each_step(program, holder, function(value, mark, key)
        if mark == "^" or key == "__index" then prototypes[value] = true end
        -- `Sword.super` must not stand for `Weapon`, since an edit may give it another base.
        local is_known = places[value] and places[value].depth < depth
        if not (is_known and (is_class or mark ~= ".")) then link(value, places[holder], "\t" .. mark .. key) end
      end)
    end
  end
  return places
end

---Gives an address to each value of a kind that the program's modules hold, unless that has been done.
---@param program stategraph.Modules
---@param graph string
---@param kind "table"|"function"
function core.assign_addresses(program, graph, kind)
  local modules = 0
  for _ in next, program.loaded do modules = modules + 1 end
  if program.addressed and program.addressed[kind] == modules then return end
  program.graph, program.addressed = graph, program.addressed or {}
  program.addressed[kind] = modules
  for value, place in next, map(program) do
    if type(value) == kind and not rawequal(value, core.shared) then
      addresses[value] = graph .. "\n" .. concat(routes_to(place, "all"), "\n")
    end
  end
end

---A module's other tables are data, like any that a handler makes.
---@param value table
---@return boolean
local function is_class(value)
  return prototypes[value] or core.makes_objects(value) or (not native.metatable(value) and core.holds_function(value))
end

---@param value table|function
---@param is_prototype boolean whether it is in use as a metatable or an `__index`, which makes any table a class
---@return string?
function core.address_of(value, is_prototype)
  local address = addresses[value]
  if not address then return nil end
  if type(value) == "function" then return "f" .. address end
  if not is_prototype and not is_class(value) then return nil end
  return (rawequal(rawget(value, "__index"), value) and "s" or "t") .. address
end

---Routes part when an alias is pointed elsewhere. The value that has most in common with the address wins.
---@param program stategraph.Modules
---@param address string
---@param candidates (table|function)[]
---@return table|function
local function most_alike(program, address, candidates)
  core.assign_addresses(program, match(address, "^.([^\n]*)"), type(candidates[1]))
  local wanted, count, winner, top = {}, 0, candidates[1], 0
  for route in gmatch(address, "\n([^\n]*)") do wanted[route], count = true, count + 1 end
  for place = 1, #candidates do
    local common, either = 0, count
    for route in gmatch(addresses[candidates[place]] or "", "\n([^\n]*)") do
      if wanted[route] then common = common + 1 else either = either + 1 end
    end
    if common / either > top then winner, top = candidates[place], common / either end
  end
  return winner
end

---@param program stategraph.Modules
---@param address string
---@return table|function|nil
function core.look_up(program, address)
  local letter, candidates, seen = sub(address, 1, 1), {}, {}
  for route in gmatch(address, "\n([^\n]*)") do
    local value = follow_route(program, route)
    if type(value) == (letter == "f" and "function" or "table") and not seen[value] then
      seen[value], candidates[#candidates + 1] = true, value
    end
  end
  local value = candidates[2] and most_alike(program, address, candidates) or candidates[1]
  if type(value) ~= "table" then return value end
  -- Scripts cannot use it, since the time budget could not stop it.
  if rawget(value, "__gc") ~= nil then return nil end
  -- Many classes set this in their constructor, which has not run in this program yet.
  if letter == "s" and rawget(value, "__index") == nil then native.set_field(value, "__index", value) end
  return value
end
