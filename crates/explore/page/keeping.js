// Keeps the user's work in the browser, and the scene in the address.

/** @import { Session } from "./session.js" */
/** @import { Kept, Link } from "./types.js" */

const KEY = "relsieve-explore-1";
const PREFIX = "#scene=";

/** What was kept when the page opened. The browser may have nothing, or refuse to say. */
export const kept = (() => {
  /** @type {Kept} */
  const nothing = { view: "sudoku", address: "", sessions: {} };
  try {
    return /** @type {Kept} */ ({ ...nothing, ...JSON.parse(localStorage.getItem(KEY) ?? "{}") });
  } catch {
    return nothing;
  }
})();

/**
 * @param {BlobPart} data
 * @param {CompressionStream | DecompressionStream} stream
 */
async function through(data, stream) {
  /** @type {BlobPart[]} */
  const parts = [];
  const sink = new WritableStream({ write: (part) => void parts.push(part) });
  await new Blob([data]).stream().pipeThrough(stream).pipeTo(sink);
  return new Blob(parts);
}

/** @param {string} json */
async function encode(json) {
  const packed = await through(json, new CompressionStream("deflate"));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} text */
export function isLink(text) {
  return /^\s*(https?:\S*)?#scene=/.test(text);
}

/**
 * @param {string} address
 * @returns {Promise<Link>}
 */
export async function decode(address) {
  try {
    const base64 = address.split(PREFIX)[1]?.replaceAll("-", "+").replaceAll("_", "/") ?? "";
    const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
    const unpacked = await through(bytes, new DecompressionStream("deflate"));
    return JSON.parse(await unpacked.text());
  } catch {
    throw new Error("the address is cut off or damaged, so its scene cannot be opened");
  }
}

/** Returns whether the browser had room. */
function store() {
  try {
    localStorage.setItem(KEY, JSON.stringify(kept));
    return true;
  } catch {
    return false;
  }
}

let linked = "";
/** @type {Promise<unknown>} */
let addressing = Promise.resolve();

/**
 * Stores a session, and makes it the one in the address. Returns whether the browser had room.
 * @param {Session} session
 */
export function keep({ view, shown, settings, draft, history: { changes, at } }) {
  if (!shown) return true;
  kept.view = view;
  kept.sessions[view] = { changes, at, settings, draft };
  const link = JSON.stringify({ scene: shown.scene, settings });
  if (link !== linked) {
    linked = link;
    addressing = encode(link).then((address) => {
      if (link !== linked) return;
      history.replaceState(null, "", (kept.address = address));
      store();
    });
  }
  return store();
}

/** The address, once it holds the latest scene. */
export async function address() {
  await addressing;
  return location.href;
}
