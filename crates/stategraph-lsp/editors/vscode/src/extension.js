// Starts `stategraph lsp`, and offers the extension's commands.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { Preview } = require("./preview.js");

/** By path and not by language, since another extension may have claimed RON files. */
const DOCUMENTS = ["**/graphs/**/*.ron", "**/scripts/**/*.lua", "**/*.scenario"].map((pattern) => ({
  scheme: "file",
  pattern,
}));

/** @type {LanguageClient | undefined} */
let client;

async function stopServer() {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) await stopping.stop();
}

/** @param {vscode.LogOutputChannel} outputChannel */
async function startServer(outputChannel) {
  await stopServer();
  const command = vscode.workspace.getConfiguration("stategraph").get("path", "stategraph");
  client = new LanguageClient("stategraph", { command, args: ["lsp"] }, { documentSelector: DOCUMENTS, outputChannel });
  await client.start().catch(() => offerSetting(command));
}

/** @param {string} command */
function offerSetting(command) {
  const message = `"${command}" could not be started. Install stategraph, or set its path.`;
  vscode.window.showErrorMessage(message, "Set Path").then((choice) => {
    if (choice) vscode.commands.executeCommand("workbench.action.openSettings", "stategraph.path");
  });
}

/**
 * @param {vscode.Uri} file
 * @returns {Promise<import("./preview.js").Drawing | null>}
 */
async function draw(file) {
  if (!client?.isRunning()) return null;
  return client.sendRequest("stategraph/draw", { textDocument: { uri: client.code2ProtocolConverter.asUri(file) } });
}

/** @param {vscode.ExtensionContext} context */
async function activate(context) {
  const log = vscode.window.createOutputChannel("stategraph", { log: true });
  const preview = new Preview(context.extensionUri, DOCUMENTS, draw);
  context.subscriptions.push(
    log,
    preview,
    vscode.commands.registerCommand("stategraph.preview", () => preview.show()),
    vscode.commands.registerCommand("stategraph.restart", () => startServer(log)),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("stategraph.path")) startServer(log);
    }),
  );
  await startServer(log);
}

module.exports = { activate, deactivate: stopServer };
