-- The handlers of every random graph. The test wraps this in a function, and calls that.
--
-- Visits are counted here as the runtime counts them, so each output can say whose code made it.

---@type string[], boolean
local states, per_tick = ...

local EVENTS = { "a", "b", "b.big", "c" }

local M = {}

---@param list string[]
local function pick(self, list) return list[self:random(#list)] end

---@param what string
local function report(self, what, extra) self:emit(what, { visit = self:mem().visit, extra = extra }) end

function M.enter(self)
  self.visits = self.visits + 1
  self:mem().visit = self.visits
  self.n = self:random(0, 9)
  report(self, "note")
  if self:random(8) == 1 then M.meddle(self) end
end

function M.leave(self, args)
  local mem = self:mem()
  self:emit("leave", { visit = mem.visit, state = self:data().name, lifted = mem.lifted, move = args })
end

function M.nothing() end

function M.note(self) report(self, "note", self:time()) end

function M.lift(self) self:mem().lifted = true end

---Does one of the things that a handler can do.
function M.meddle(self)
  local choice, force = self:random(12), self:random(8) == 1
  local move = { by = self:data().name, force = force }
  self.n = self:random(0, 9)
  if choice <= 2 then
    self:go(pick(self, states), move, { force = force })
  elseif choice == 3 then
    self:push(pick(self, states), move, { force = force })
  elseif choice == 4 then
    self:pop({ by = move.by })
  elseif choice == 5 then
    self:send(pick(self, EVENTS))
  elseif choice == 6 then
    self:after(self:random(0, 20) / 50, "later", { visit = self:mem().visit })
  elseif choice == 7 then
    self:set_time_scale(self:random(0, 6) / 3, self:random(1, 10) / 70)
  elseif choice == 8 then
    self:go(pick(self, states), move)
    self:send("a")
    error("on purpose")
  elseif choice == 9 then
    self:add_tag("red")
    self:remove_tag("busy")
  elseif choice == 10 and per_tick then
    self:after_frames(self:random(3), "later", { visit = self:mem().visit })
  elseif choice == 11 and per_tick then
    -- Each instance hears from one other, since the order among senders is unspecified.
    self:send_to(self:id() + 1, pick(self, EVENTS))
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
