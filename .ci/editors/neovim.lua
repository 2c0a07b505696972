-- Edits a copy of the project in Neovim, set up with the lines that docs/editors.md gives.

local docs = table.concat(vim.fn.readfile("docs/editors.md"), "\n")
assert(load(docs:match("## Neovim.-```lua\n(.-)```")))()

local root = vim.fn.tempname()
vim.fn.system({ "cp", "-r", ".ci/editors/project", root })
vim.cmd.cd(root)
vim.cmd("filetype on")

local function await(what, holds)
  assert(vim.wait(60000, holds, 20), "timed out on: " .. what)
  print("ok: " .. what)
end

local function open(path)
  vim.cmd.edit(path)
  await("the server attaches to " .. path, function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
end

local function text_of(path)
  return table.concat(vim.api.nvim_buf_get_lines(vim.fn.bufnr(path), 0, -1, true), "\n")
end

local function has(path, text) return text_of(path):find(text, 1, true) ~= nil end
local function move_to(pattern) assert(vim.fn.search(pattern) > 0, pattern) end

local function warns_of(text)
  local found = vim.diagnostic.get(0)[1]
  return found and vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1] == text
end

open("graphs/knight.ron")
await("a misspelt tag is marked", function() return warns_of("iframe") end)
move_to([[iframe"]])
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find("iframes") end })
await("a quick fix mends it", function() return has("knight.ron", 'without: "iframes"') end)
await("the mark goes, with nothing saved", function() return #vim.diagnostic.get(0) == 0 end)

move_to("hurt")
vim.lsp.buf.definition()
await("a handler's name leads to its function", function()
  return vim.api.nvim_get_current_line() == "function M.hurt(self, damage)"
end)

open("scripts/knight.lua")
move_to("reel")
local position = vim.lsp.util.make_position_params(0, "utf-16")
local _, answer = next(assert(vim.lsp.buf_request_sync(0, "textDocument/completion", position, 60000)))
assert(vim.iter(answer.result):any(function(item) return item.label == "dead" end), "`self:go` completes no state")

vim.cmd("substitute/reel/rele/")
await("a misspelt state is marked, after Japanese and an emoji", function() return warns_of("rele") end)
vim.cmd("substitute/rele/reel/")

move_to("reel")
vim.lsp.buf.rename("stagger")
await("a rename reaches the script, the graph and the scenario", function()
  return has("knight.lua", 'self:go("stagger")')
    and has("knight.ron", '"stagger": (was: ')
    and has("knight.scenario", "expect state stagger")
end)

open("tests/knight.scenario")
vim.cmd("%substitute/stagger/staggre/")
await("a scenario's misspelt state is marked", function() return warns_of("staggre") end)
print("every step passed\n")
