// Checking a value that the user has typed.

const KINDS = new Map([["number", "a number"], ["string", "text"], ["boolean", "true or false"], ["object", "a table"]]);

export const NOT_JSON = 'That is not JSON. Type a number, true, false, or "text in quotes".';

/**
 * The type of some JSON in words, or `undefined` if it is not JSON.
 * @param {string} text
 */
export function kindOf(text) {
  try {
    const value = JSON.parse(text);
    return value === null ? "nothing" : KINDS.get(typeof value);
  } catch {
    return undefined;
  }
}

/**
 * The same for RON, in which a bare word is text.
 * @param {string} text
 */
export function ronKindOf(text) {
  if (text === "None") return "nothing";
  return kindOf(text) ?? KINDS.get(/^[-+.\d]/.test(text) ? "number" : /^[([{]/.test(text) ? "object" : "string");
}

/** @type {(from: string | undefined, to: string | undefined) => string | undefined} */
export const typeWarning = (from, to) =>
  from && from !== to && from !== "nothing" ? `This changes its type from ${from} to ${to}.` : undefined;
