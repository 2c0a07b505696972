// The preview's page. The drawing is shown as an image, in which nothing can run.

/* global acquireVsCodeApi */

const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));
const image = /** @type {HTMLImageElement} */ (document.getElementById("drawing"));

/** @type {string | undefined} */
let drawnFile;

/** @param {MessageEvent<{file?: string, drawing: import("../src/preview.js").Drawing | null}>} message */
function show({ data: { file, drawing } }) {
  if (drawing) {
    drawnFile = file;
    image.src = `data:image/svg+xml,${encodeURIComponent(drawing.svg)}`;
    image.alt = `The graph ${drawing.graph}`;
  }
  image.hidden = !drawnFile || file !== drawnFile;
  notice.hidden = Boolean(drawing);
  notice.textContent = image.hidden
    ? "Nothing to draw: no graph without errors uses this file."
    : "The graph has errors. This is its last good drawing.";
}

window.addEventListener("message", show);
image.addEventListener("click", () => image.classList.toggle("full-size"));
// @ts-expect-error VS Code gives each page this function.
acquireVsCodeApi().postMessage("loaded");
