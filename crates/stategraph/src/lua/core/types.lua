---@meta

-- What the runtime's own Lua shares with its Rust. Indices and seats count from 1.

---@alias stategraph.Method fun(index: integer?, seat: integer, a: any?, b: any?, c: any?): any, string?

---Functions in Rust.
---@class stategraph.Native
---@field commands table<string, stategraph.Method> methods that return nothing
---@field questions table<string, stategraph.Method>
---@field bind_chunk fun(chunk: function, globals: table): function the chunk, or a copy if it is running
---@field unbind_chunk fun(chunk: function)
---@field can_enter_failed stategraph.Method reports it
---@field check_wait stategraph.Method
---@field check_failure fun(problem: any) raises if a budget has been overrun
---@field guard_thread fun(thread: thread?) the one about to run; by default the caller
---@field guard_holds fun(seat: integer)
---@field lap fun(seat: integer) times the handler that has just run
---@field load fun(text: any, name: any, scope: table): function?, string?
---@field log fun(seat: integer, message: string)
---@field not_a_table fun(module: string, type: string): string
---@field random fun(low: any, high: any): number, string?
---@field seed_random fun(seed: number)
---@field traceback fun(problem: string): string

---@class stategraph.Program
---@field [integer] function the graph's handlers and expressions
---@field globals table
---@field chunks table<string, function> compiled modules, which other programs share
---@field start fun(module: string): any requires a module for the graph itself
---@field modules table<string, table> those that the graph names
---@field loops table<integer, function> by a watch's guard: a loop that tries it on a roster
---@field data table<integer, any> by state
---@field off table<integer, { code: function, loop: function? }>? the functions that overran

---Tables that Rust makes, to which each file here adds its functions.
---@class stategraph.Core
---@field cursor table the seat that a batch has reached, the guarded thread, and where an overrun was stuck
---@field host_modules table<string, any>
---@field host_names table<string, true> the host's globals, if it brought its own Lua
---@field index_of table<any, integer>
---@field programs stategraph.Program[]
---@field selfs table[]
---@field shared table
---@field trusted boolean
---@field values any[] by slot
---@field [string] any
