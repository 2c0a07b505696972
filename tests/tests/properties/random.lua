-- The handlers of every random graph. The test wraps this in a function, and calls that.
--
-- Visits are counted here as the runtime counts them, so each output can say whose code made it.

---@type string[], boolean, boolean
local states, per_tick, in_order = ...

local EVENTS = { "a", "b", "b.big", "c" }

local M = {}

---@param list string[]
local function pick(self, list) return list[self:random(#list)] end

---@param what string
local function report(self, what, extra)
  self:emit(what, { visit = self:mem().visit, extra = extra })
  if shared._idle_questions then self:can_take(EVENTS[self.n % #EVENTS + 1]) end
end

---@return string? name
---@return table? visit
local function some_active_state(self)
  local name = self:state()
  for _ = 1, 3 do
    local other = pick(self, states)
    if self:state() and self:is(other) then name = other end
  end
  return name, name and self:visit_of(name)
end

function M.enter(self)
  self.visits = self.visits + 1
  self:mem().visit = self.visits
  self.n = self:random(0, 9)
  report(self, "note")
  if self:random(8) == 1 then M.meddle(self) end
end

---@param is_pause any
function M.leave(self, args, is_pause)
  local mem = self:mem()
  local state, paused = self:data().name, is_pause == true
  self:emit("leave", { visit = mem.visit, state = state, lifted = mem.lifted, move = args, paused = paused })
end

---The graph's own visit is as old as the instance's time since it started.
---@param to string
function M.transition(self, args, to) self:emit("transition", { to = to, verb = args.verb, time = self:time() }) end

---@param what "opened"|"closed"
---@param label string
function M.span(self, what, label)
  report(self, what, label)
  if self:random(8) == 1 then M.meddle(self) end
end

function M.is_numbered(payload) return type(payload) == "number" end

---@param number integer
function M.receive(self, number)
  report(self, "received", number)
  if self:random(2) == 1 then M.meddle(self) end
end

---@param fails any whether the handler goes on to fail
function M.spawn(self, fails)
  -- Ids depend on the order in which instances spawn, so without that only the first place has children.
  if not in_order and self:id() % 2 ^ 32 ~= 1 then return end
  local living = {}
  for _, id in ipairs(self.children) do
    if self:find_instance(id) then living[#living + 1] = id end
  end
  self.children = living
  if #living == 2 then
    if self:despawn_child(pick(self, living)) then self:emit("dismissed") end
    return
  end
  local choice, options, bound = self:random(3), {}, nil
  if choice == 1 then
    options.bound, bound = true, self:mem().visit
  elseif choice == 2 then
    local name, visit = some_active_state(self)
    options.bound, bound = name, visit and visit:mem().visit
  end
  if in_order and self:random(4) == 1 then options.clock = "slow" end
  local id
  if in_order and self.generation == 0 and self:random(4) == 1 then
    id = self:spawn_child("random", { generation = 1 }, options)
  else
    -- A child that ends sends mail.
    id = self:spawn_child("bolt", { life = per_tick and self:random(0, 6) / 20 or 1000 }, options)
  end
  living[#living + 1] = id
  self:emit("spawned", { child = id, bound = bound, fails = fails == true })
end

function M.nothing() end

function M.note(self) report(self, "note", self:time()) end

---Does one of the things that a handler can do.
function M.meddle(self)
  local choice, force = self:random(15), self:random(8) == 1
  local move = { by = self:data().name, force = force, verb = "Script" }
  self.n = self:random(0, 9)
  if choice <= 2 then
    self:go(pick(self, states), move, { force = force })
  elseif choice == 3 then
    self:push(pick(self, states), move, { force = force })
  elseif choice == 4 then
    self:pop({ by = move.by, verb = "Pop" })
  elseif choice == 5 then
    self:send(pick(self, EVENTS))
  elseif choice == 6 then
    self:after(self:random(0, 20) / 50, "later", { visit = self:mem().visit })
  elseif choice == 7 then
    self:set_time_scale(self:random(0, 6) / 3, self:random(1, 10) / 70)
  elseif choice == 8 then
    self:go(pick(self, states), move)
    self:send("a")
    M.spawn(self, true)
    error("on purpose")
  elseif choice == 9 then
    self:add_tag("red")
    self:remove_tag("busy")
  elseif choice == 10 and per_tick then
    self:after_frames(self:random(3), "later", { visit = self:mem().visit })
  elseif choice == 11 and per_tick then
    -- Each instance hears from one other, since the order among senders is unspecified.
    self:send_to(self:id() + 1, pick(self, EVENTS))
  elseif choice == 12 then
    M.spawn(self)
  elseif choice == 13 then
    local _, visit = some_active_state(self)
    if visit then
      visit:mem().lifted = true
      visit:remove_tag(pick(self, { "atomic", "busy" }))
      self:emit("lifted", { time = visit:time() })
    end
  elseif choice == 14 then
    self:emit("asked", { self:can_take(pick(self, EVENTS)), self:cooldown_of(pick(self, states)) })
  end
end

---@param dt number
function M.update(self, dt)
  report(self, "update", dt)
  if self:random(6) == 1 then M.meddle(self) end
end

function M.task(self)
  local visit = self:mem().visit
  for _ = 1, 6 do
    local choice = self:random(per_tick and 3 or 2)
    if choice == 1 then
      self:wait(self:random(0, 10) / 40)
    elseif choice == 2 then
      self:wait_for(pick(self, EVENTS), 0.3)
    else
      self:wait_frames(self:random(2))
    end
    self:emit("task", { visit = visit })
    if self:random(3) == 1 then M.meddle(self) end
  end
end

return M
