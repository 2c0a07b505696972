---@meta

-- stategraph's Lua API, for the Lua language server. Annotate a handler with
-- `---@param self stategraph.Instance`, or with a class of your own that extends it.

---One table for all instances, which outlives reloads and is saved.
---@type table<any, any>
shared = {}

---@class stategraph.MoveOptions
---@field force boolean? Moves even if an `atomic` state is in the way.
---@field history ("Off"|"Shallow"|"Deep")? In place of the target's own.

---@class stategraph.ChildOptions
---@field args any? For the child's first `enter` handlers.
---@field clock string? In place of the parent's.
---@field bound (boolean|string)? The child ends with the handler's own visit, or with that of this active state.

---One stay in a state, from `visit_of`. Its methods fail once that is over.
---@class stategraph.Visit
local Visit = {}

---The seconds spent in it.
---@return number
function Visit:time() end

---The args that it was entered with.
---@return any
function Visit:args() end

---A table that lives as long as it does.
---@return table
function Visit:mem() end

---Puts a tag on it.
---@param tag string
function Visit:add_tag(tag) end

---Takes a tag off it.
---@param tag string
function Visit:remove_tag(tag) end

---An instance. Its fields are its vars.
---@class stategraph.Instance
---@field [string] any
local Instance = {}

---Asks for a move, which is made once the running step is over.
---@param state string
---@param args any? Handed to `exit` and `enter`.
---@param options stategraph.MoveOptions?
function Instance:go(state, args, options) end

---Like `go`, but suspends the states that it would exit, until `pop`.
---@param state string
---@param args any?
---@param options stategraph.MoveOptions?
function Instance:push(state, args, options) end

---Exits the nearest pushed state, and resumes what it suspended.
---@param args any? Handed to `exit` and `resume`.
function Instance:pop(args) end

---Exits every state. The instance keeps its vars.
function Instance:stop() end

---Whether `go` would be granted now.
---@param state string
---@param args any? What `can_enter` sees as `event`.
---@param options stategraph.MoveOptions?
---@return boolean
function Instance:can_go(state, args, options) end

---Whether a rule or a waiting task would take the event now. Nothing changes.
---@param event string
---@param payload any?
---@return boolean
function Instance:can_take(event, payload) end

---What would come of the command now. Nothing changes.
---@param command string
---@param payload any?
---@return "taken"|"held"|"refused"|"ignored"
function Instance:can_take_command(command, payload) end

---The seconds for which moves that target the state are still refused; 0 if it is not cooling down.
---@param state string
---@return number
function Instance:cooldown_of(state) end

---The visit to an active state, or nil.
---@param state string
---@return stategraph.Visit?
function Instance:visit_of(state) end

---Makes a child, which starts once this instance is at rest. When it stops, this one gets `child.done`.
---@param graph string
---@param vars table<string, any>? Copied over the graph's defaults.
---@param options stategraph.ChildOptions?
---@return integer id
function Instance:spawn_child(graph, vars, options) end

---Stops and drops one of this instance's children, once this one is at rest.
---@param id integer
---@return boolean exists False if it is gone.
function Instance:despawn_child(id) end

---Another instance, to read and to ask; nil if it is gone.
---@param id integer?
---@return stategraph.Instance?
function Instance:find_instance(id) end

---The first active leaf, of the instance or within one region.
---@param region string?
---@return string?
function Instance:state(region) end

---The first leaf that the latest move left, in the instance or within one region.
---@param region string?
---@return string?
function Instance:previous(region) end

---Whether the state is active, as a leaf or around one.
---@param state string
---@return boolean
function Instance:is(state) end

---The instance's number, for `send_to`.
---@return integer
function Instance:id() end

---The seconds on a clock; by default, the instance's.
---@param clock string?
---@return number
function Instance:now(clock) end

---False under `nomove`, unless a state further in says `canmove`.
---@return boolean
function Instance:can_move() end

---False under `norotate`, unless a state further in says `canrotate`.
---@return boolean
function Instance:can_rotate() end

---The seconds spent in this handler's state.
---@return number
function Instance:time() end

---The args that this handler's state was entered with.
---@return any
function Instance:args() end

---A table that lives as long as this visit to the handler's state.
---@return table
function Instance:mem() end

---A state's `data`; by default, that of the handler's state. All instances share it: do not change it.
---@param state string?
---@return any
function Instance:data(state) end

---Whether any active state has the tag.
---@param tag string
---@return boolean
function Instance:has_tag(tag) end

---Puts a tag on the handler's state, for this visit.
---@param tag string
function Instance:add_tag(tag) end

---Takes a tag off the handler's state, for this visit.
---@param tag string
function Instance:remove_tag(tag) end

---Sends an event to this instance, once the running step is over.
---@param name string
---@param payload any?
function Instance:send(name, payload) end

---Like `send`, but as a command: `busy` hides rules from it, and `buffer` holds it.
---@param name string
---@param payload any?
function Instance:send_command(name, payload) end

---Starts a clip, in place of the `clip` of the handler's state, for this visit.
---@param name string
function Instance:play_clip(name) end

---Gives the host an output.
---@param name string
---@param payload any? Plain data only.
function Instance:emit(name, payload) end

---Sends an instance an event, with a copy of the payload, as the next tick begins.
---@param id integer
---@param name string
---@param payload any?
---@return boolean exists False if there is no such instance.
function Instance:send_to(id, name, payload) end

---Like `send_to`, but as a command.
---@param id integer
---@param name string
---@param payload any?
---@return boolean exists False if there is no such instance.
function Instance:send_command_to(id, name, payload) end

---Sends this instance an event after a time, unless the handler's state has been exited by then.
---@param seconds number
---@param event string
---@param payload any?
function Instance:after(seconds, event, payload) end

---Like `after`, in ticks or, if the graph has `fps`, animation frames.
---@param frames integer
---@param event string
---@param payload any?
function Instance:after_frames(frames, event, payload) end

---Cancels this visit's `after` and `after_frames` timers for an event.
---@param event string
function Instance:cancel(event) end

---In a task: waits for a time.
---@param seconds number
function Instance:wait(seconds) end

---In a task: waits for ticks or, if the graph has `fps`, animation frames.
---@param frames integer
function Instance:wait_frames(frames) end

---In a task: waits for an event, which may be a pattern such as `"hit.*"`.
---@param event string
---@param timeout number? In seconds.
---@return any payload `true` if the event has none; `nil` on a timeout.
---@return string? name
function Instance:wait_for(event, timeout) end

---Sets how fast this instance's time runs: 0 for hit-stop.
---@param scale number
---@param seconds number? On the clock. Afterwards, the scale that was set without a time comes back.
function Instance:set_time_scale(scale, seconds) end

---As `math.random`, from this instance's own seeded stream.
---@param low integer?
---@param high integer?
---@return number
function Instance:random(low, high) end
