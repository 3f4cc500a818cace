/** @import { Session } from "./session.js" */
/** @import { Scene, Start, View } from "./types.js" */
import { find, offer, watcher } from "./dom.js";
import { isLink } from "./keeping.js";

/** @type {Record<View, string>} */
const PROMPTS = {
  sudoku: "81 characters with . for a blank, a grid, or pencil marks",
  mines: "A line such as 9x9x10, then rows of 0 to 8, H (hidden) and F (flag)",
  network: "An XCSP instance",
};

const example = find("example", HTMLSelectElement);
const model = find("model", HTMLSelectElement);
const index = find("index", HTMLInputElement);
const paste = find("paste", HTMLDetailsElement);
const text = find("text", HTMLTextAreaElement);

/**
 * Makes the controls that choose what is on the board act on the `current` session.
 * @param {Start} start
 * @param {() => Session} current
 * @param {(address: string) => Promise<boolean>} follow Opens an address that was handed out.
 */
export function wireInputs(start, current, follow) {
  /** @param {Omit<Scene, "moves">} scene */
  const load = (scene) => current().load({ ...scene, model: model.value, moves: [] });
  offer(model, start.models, start.models[0] ?? "");
  model.addEventListener("change", () => current().play({ kind: "model", name: model.value }));
  example.addEventListener("change", () => {
    const picked = start.examples.find(({ title }) => title === example.value);
    if (picked) load(picked.scene);
  });
  index.addEventListener("change", () => {
    const scene = current().shown?.scene;
    if (scene && index.reportValidity()) load({ ...scene, index: index.valueAsNumber - 1 });
  });
  find("new-game", HTMLElement).addEventListener("click", () => {
    const seed = Math.floor(Math.random() * 2 ** 32);
    load({ view: "mines", text: find("size", HTMLSelectElement).value, seed });
  });
  text.addEventListener("input", () => {
    current().draft = text.value;
    current().changed();
  });
  find("load", HTMLElement).addEventListener("click", async () => {
    const trustFlags = find("trust-flags", HTMLInputElement).checked;
    const dot = find("dot", HTMLSelectElement).value || null;
    const scene = { view: current().view, text: text.value, trustFlags, dot };
    paste.open = !(await (isLink(text.value) ? follow(text.value.trim()) : load(scene)));
  });
}

const [isAnotherView, isAnotherBoard] = [watcher(), watcher()];

/**
 * Shows the controls of a session's view, set to what is on its board.
 * @param {Start} start
 * @param {Session} session
 */
export function drawInputs(start, { view, shown, draft, actions, error }) {
  const examples = start.examples.filter(({ scene }) => scene.view === view);
  if (isAnotherView(view)) {
    document.body.dataset.view = view;
    example.replaceChildren(...examples.map(({ title }) => new Option(title)));
    example.append(Object.assign(new Option("Your own"), { hidden: true }));
    text.placeholder = `${PROMPTS[view]}, or an address that you were given`;
  }
  if (text.value !== draft) text.value = draft;
  if (actions.length > 0 || !shown || !isAnotherBoard(shown, error)) return;
  const { scene, picture } = shown;
  example.value = examples.find((one) => one.scene.text === scene.text)?.title ?? "Your own";
  if (picture.view === "sudoku") model.value = picture.model;
  Object.assign(index, { max: picture.count, value: (scene.index ?? 0) + 1 });
  find("count", HTMLElement).textContent = `of ${picture.count}`;
  find("several", HTMLElement).hidden = picture.count === 1;
}
