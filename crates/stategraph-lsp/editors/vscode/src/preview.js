// A panel that draws the graph of the file being edited.

const vscode = require("vscode");

/** @typedef {{graph: string, svg: string}} Drawing */

/** How long typing must pause before the graph is drawn again. */
const PAUSE_MS = 150;

class Preview {
  /** @type {vscode.WebviewPanel | undefined} */
  #panel;
  /** @type {vscode.Uri | undefined} */
  #file;
  /** @type {NodeJS.Timeout | undefined} */
  #timer;
  #media;
  #documents;
  #draw;
  #listeners;

  /**
   * @param {vscode.Uri} extension
   * @param {vscode.DocumentSelector} documents
   * @param {(file: vscode.Uri) => Promise<Drawing | null>} draw
   */
  constructor(extension, documents, draw) {
    this.#media = vscode.Uri.joinPath(extension, "media");
    this.#documents = documents;
    this.#draw = draw;
    this.#listeners = vscode.Disposable.from(
      vscode.window.onDidChangeActiveTextEditor((editor) => this.#follow(editor)),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (vscode.languages.match(documents, document)) this.#redrawSoon();
      }),
    );
  }

  show() {
    this.#follow(vscode.window.activeTextEditor);
    this.#panel ??= this.#open();
    this.#panel.reveal(undefined, true);
  }

  dispose() {
    clearTimeout(this.#timer);
    this.#listeners.dispose();
    this.#panel?.dispose();
  }

  /** @param {vscode.TextEditor | undefined} editor */
  #follow(editor) {
    const document = editor?.document;
    if (!document || !vscode.languages.match(this.#documents, document) || document.fileName.endsWith(".scenario")) return;
    this.#file = document.uri;
    this.#redrawSoon();
  }

  #open() {
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const options = { enableScripts: true, localResourceRoots: [this.#media] };
    const panel = vscode.window.createWebviewPanel("stategraph.preview", "Drawing", place, options);
    const { webview } = panel;
    const media = webview.asWebviewUri(this.#media);
    webview.html = `<!doctype html>
      <meta http-equiv="Content-Security-Policy" content="default-src ${webview.cspSource}; img-src data:">
      <link rel="stylesheet" href="${media}/preview.css">
      <p id="notice" role="status"></p>
      <img id="drawing" title="Click to switch between fitted and full size" hidden>
      <script src="${media}/preview.js"></script>`;
    // The page speaks whenever it has loaded, which it does again after it was hidden.
    webview.onDidReceiveMessage(() => this.#redrawSoon());
    panel.onDidDispose(() => (this.#panel = undefined));
    return panel;
  }

  #redrawSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#redraw(), PAUSE_MS);
  }

  async #redraw() {
    const file = this.#file;
    if (!this.#panel?.visible) return;
    const drawing = file ? await this.#draw(file) : null;
    if (!this.#panel || file !== this.#file) return;
    this.#panel.title = drawing ? `Drawing of ${drawing.graph}` : "Drawing";
    this.#panel.webview.postMessage({ file: file?.toString(), drawing });
  }
}

module.exports = { Preview };
