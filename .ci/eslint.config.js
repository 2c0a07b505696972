// For all of the repository's JavaScript. Paths are from its root.

import js from "@eslint/js";
import globals from "globals";

const PAGES = ["crates/stategraph-view/page/*", "crates/stategraph-lsp/editors/vscode/media/*"];

export default [
  js.configs.recommended,
  { files: [...PAGES, ".ci/**"], languageOptions: { globals: globals.browser } },
  { ignores: PAGES, languageOptions: { globals: globals.node } },
];
