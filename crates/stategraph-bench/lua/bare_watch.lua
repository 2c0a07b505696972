-- The floor for a watch: its test, called for every instance. One more dies each tick.

---@type table, { hp: number }[]
local _, selfs = ...

local watched, tests, victim, out_of_play = {}, {}, 0, { hp = 1 }
-- In a table, so that no compiler inlines it.
function tests.is_dead(self) return self.hp <= 0 end
for i = 1, #selfs do watched[i] = selfs[i] end

---@return integer moves
return function()
  victim = victim % #selfs + 1
  selfs[victim].hp = 0
  local test, s, moves = tests.is_dead, watched, 0
  for i = 1, #s do
    if test(s[i]) then s[i], moves = out_of_play, moves + 1 end
  end
  return moves
end
