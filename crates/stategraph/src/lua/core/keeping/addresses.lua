-- Addresses: what identifies a value that a module made, across reloads and processes. No script code runs here.
--
-- An address is a line with a letter for its kind and the name of its graph, then its best routes, a line each. The
-- letter is `t` for a table, `f` for a function and `u` for anything else. With `b`, the one route names one of the
-- runtime's own values. The host's have no graph. Saves store addresses, so their form is frozen.

---@type stategraph.Native, stategraph.Core
local native, core = ...

local ipairs, next, rawget, type = ipairs, next, rawget, type
local concat, gmatch, match, sort, sub = table.concat, string.gmatch, string.match, table.sort, string.sub
local for_each_step = core.for_each_step

local MAX_ROUTES, MAX_LINKS, MAX_STEPS = 8, 16, 200
local LETTERS = { table = "t", ["function"] = "f", userdata = "u", thread = "u", buffer = "u", cdata = "u" }

---The runtime's own values, by name and the other way round.
---@type table<any, any>
local builtins = {}
core.builtins = builtins

---What could make a save run code of its own, and so has no address.
---@type table<any, true>
local loaders = setmetatable({}, { __mode = "k" })
core.loaders = loaders

function core.name_builtins()
  local function add(name, value)
    if not LETTERS[type(value)] or loaders[value] then return end
    local address = "b\n" .. name
    builtins[address], builtins[value] = value, builtins[value] or address
    if type(value) == "table" then core.owners[value] = true end
  end
  local function add_functions(prefix, source)
    for _, name in ipairs((native.sorted_keys(source))) do
      if type(source[name]) == "function" and (source ~= _G or core.standard[name]) then
        add(prefix .. name, source[name])
      end
    end
  end
  for name in gmatch("load loadstring loadfile dofile require setfenv", "%a+") do
    loaders[rawget(_G, name) or loaders] = true
  end
  for name in gmatch(core.trusted and "debug io os package" or "", "%a+") do
    for _, func in next, rawget(_G, name) or {} do
      loaders[func] = true
    end
  end
  -- Only some backends have this one as a global too.
  add("table.unpack", table.unpack)
  add_functions("", _G)
  for _, name in ipairs((native.sorted_keys(core.standard))) do
    if type(_G[name]) == "table" then add_functions(name .. ".", _G[name]) end
  end
  add_functions("self:", core.methods)
  add_functions("visit:", core.visit_meta.__index)
  add("ipairs()", (ipairs({})))
  add("utf8.codes()", rawget(_G, "utf8") and (utf8.codes("")))
  for _, name in ipairs({ "NIL", "SOFT", "UNSTORED", "ordered_next", "visit_meta" }) do
    add(name, core[name])
  end
end

---@class stategraph.Place
---@field value any
---@field depth integer the steps of its shortest route
---@field links { from: stategraph.Place, mark: string, key: any }[]
---@field root string? if it is one
---@field home string whose edits make it start afresh: see `version_of`
---@field routes table<string, string[]>
---@field header stategraph.Header?

---@param program stategraph.Program
---@return boolean
local function is_own(program, value)
  if not LETTERS[type(value)] or builtins[value] or loaders[value] then return false end
  if type(value) == "table" then return program.baselines[value] ~= nil or program.borrowed[value] ~= nil end
  local unit = native.unit_of(value)
  return not unit or unit.program == program or program.is_host == true
end

---@param program stategraph.Program
---@return { name: string, value: any }[] roots those that others require first
local function roots_of(program)
  local roots = {}
  for _, batch in ipairs(program.batches) do
    for _, name in ipairs(batch.modules) do
      roots[#roots + 1] = { name = name, value = program.loaded[name] }
      roots[#roots + 1] = { name = name, value = program.units[name] and program.units[name].locals }
    end
  end
  for _, name in ipairs((native.sorted_keys(program.data_roots))) do
    roots[#roots + 1] = { name = name, value = program.data_roots[name] }
  end
  roots[#roots + 1] = { name = "", value = program.globals }
  return roots
end

---@param place stategraph.Place
---@param from stategraph.Place
---@param mark string
local function add_link(place, from, mark, key)
  -- `Sword.super` must not stand for `Weapon`, since an edit may give it another base.
  local leads_back = place.depth <= from.depth
    and (mark ~= "." or (type(from.value) == "table" and core.makes_objects(from.value)))
  if leads_back or #place.links == MAX_LINKS then return end
  -- Many items with a field `kind` do not make that the name of what they refer to.
  for _, link in ipairs(place.links) do
    if link.key == key and link.mark == mark and from.depth > 0 then return end
  end
  place.links[#place.links + 1] = { from = from, mark = mark, key = key }
end

---Every value that the program's modules made and still lead to.
---@param program stategraph.Program
---@return table<any, stategraph.Place>
function core.places_of(program)
  if program.places then return program.places end
  core.index_tables(program)
  local places, found, children, roots = {}, {}, {}, roots_of(program)
  local function place_of(value, depth)
    if not places[value] then
      places[value] = { value = value, depth = depth, links = {}, routes = {} }
      found[#found + 1] = places[value]
    end
    return places[value]
  end
  for _, root in ipairs(roots) do
    if is_own(program, root.value) then
      local links = place_of(root.value, 0).links
      links[#links + 1] = { from = { depth = -1, root = root.name }, mark = "" }
    end
  end
  for _, from in ipairs(found) do
    children[from] = {}
    for_each_step(program, from.depth < MAX_STEPS and from.value, function(value, mark, key)
      if not is_own(program, value) then return end
      local place, list = place_of(value, from.depth + 1), children[from]
      add_link(place, from, mark, key)
      list[#list + 1] = { place, from.value == program.globals and type(key) == "string" and "." .. key }
    end)
  end
  for _, root in ipairs(roots) do
    local pending = { places[root.value] and { places[root.value], root.name } }
    for _, next_up in ipairs(pending) do
      local place, home = next_up[1], next_up[2]
      if not place.home and (place.value ~= program.globals or root.name == "") then
        place.home = home
        for _, child in ipairs(children[place]) do
          pending[#pending + 1] = { child[1], child[2] or home }
        end
      end
    end
  end
  program.places = places
  return places
end

local routes_to

---@param program stategraph.Program
---@param link table
---@return string? step
local function step_of(program, link)
  local mark, key = link.mark, link.key
  if mark == "" then return "" end
  if mark == "#" then key = core.label_item(program, link.from.value, key) end
  if mark == "%" then key = core.spell(key) end
  if mark == "@" then key = core.address_of(program, key) end
  return key and "\t" .. mark .. (mark == "@" and core.escape(key) or key)
end

---@param program stategraph.Program
---@param place stategraph.Place
---@param is_shortest boolean only the shortest routes are sure to have no loop
---@param is_firm boolean to leave out lists' items and captures, which small edits change
---@return string[]
function routes_to(program, place, is_shortest, is_firm)
  if place.root then return { place.root } end
  local kind = (is_shortest and "shortest " or "") .. (is_firm and "firm" or "any")
  if place.routes[kind] then return place.routes[kind] end
  local routes = {}
  place.routes[kind] = {}
  for _, link in ipairs(place.links) do
    local leads_down = link.from.depth < place.depth
    if (leads_down or not is_shortest) and not (is_firm and (link.mark == "#" or link.mark == ":")) then
      local starts = routes_to(program, link.from, is_shortest or not leads_down, true)
      if #starts == 0 and not is_firm then
        starts = routes_to(program, link.from, is_shortest or not leads_down, false)
      end
      local step = #starts > 0 and step_of(program, link)
      for _, start in ipairs(step and starts or {}) do
        routes[#routes + 1] = start .. step
      end
    end
  end
  sort(routes, function(a, b) return #a < #b or (#a == #b and a < b) end)
  for extra = #routes, MAX_ROUTES + 1, -1 do
    routes[extra] = nil
  end
  place.routes[kind] = routes
  return routes
end

---@param program stategraph.Program
---@return string? address nil unless the program's modules made the value
function core.address_of(program, value)
  local place = core.places_of(program)[value]
  if not place then return builtins[value] end
  local routes = routes_to(program, place, false, true)
  if #routes == 0 then routes = routes_to(program, place, false, false) end
  return #routes > 0 and LETTERS[type(value)] .. program.name .. "\n" .. concat(routes, "\n") or nil
end

---Routes part when an alias is pointed elsewhere. The value that has most in common with the address wins.
---@param program stategraph.Program
---@param address string
---@param candidates any[]
local function most_alike(program, address, candidates)
  local wanted, count, winner, top = {}, 0, candidates[1], 0
  for route in gmatch(address, "\n([^\n]*)") do
    wanted[route], count = true, count + 1
  end
  for _, candidate in ipairs(candidates) do
    local common, either = 0, count
    for route in gmatch(core.address_of(program, candidate) or "", "\n([^\n]*)") do
      if wanted[route] then
        common = common + 1
      else
        either = either + 1
      end
    end
    if common / either > top then
      winner, top = candidate, common / either
    end
  end
  return winner
end

---@param program stategraph.Program?
---@param address string
---@return any
function core.look_up(program, address)
  if builtins[address] or not program then return builtins[address] end
  local letter, candidates, seen = sub(address, 1, 1), {}, {}
  for route in gmatch(address, "\n([^\n]*)") do
    local value = core.follow_route(program, route)
    if LETTERS[type(value)] == (letter == "s" and "t" or letter) and not seen[value] and not loaders[value] then
      seen[value], candidates[#candidates + 1] = true, value
    end
  end
  local value = candidates[2] and most_alike(program, address, candidates) or candidates[1]
  -- Scripts cannot use it, since the time budget could not stop it.
  if native.field(value, "__gc") ~= nil then return nil end
  -- In format 2, this letter is for a class whose constructor had made it its own `__index`.
  if value and letter == "s" and rawget(value, "__index") == nil then native.set_field(value, "__index", value) end
  return value
end

---@param address string
---@return string graph
---@return string phrase
function core.read_address(address)
  local graph, route = match(address, "^.([^\n]*)\n([^\n]*)")
  return graph or "", native.phrase(route or "")
end

---The host's globals and modules as they are now, in the form of a program.
---@return stategraph.Program
function core.host_program()
  local host = core.new_inventory({ name = "", is_host = true, globals = _G, loaded = core.host_modules })
  local seen, roots = { [core.shared] = true, [_G] = true }, { _G }
  for name in next, core.standard do
    seen[_G[name] or seen] = true
  end
  local modules, ordered = native.sorted_keys(core.host_modules)
  modules = table.move(modules, 1, ordered, 1, {})
  for _, name in ipairs(modules) do
    roots[#roots + 1] = { core.host_modules[name] }
  end
  host.batches[1] = { image = { n = 0 }, indexed = 1, modules = modules }
  native.trace(roots, 1, seen, true, host.batches[1].image)
  return host
end
