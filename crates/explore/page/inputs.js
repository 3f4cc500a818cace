/** @import { Session } from "./session.js" */
/** @import { Scene, Start, View } from "./types.js" */
import { find } from "./dom.js";

/** @type {Record<View, string>} */
const PROMPTS = {
  sudoku: "81 characters with . for a blank, a grid, or pencil marks",
  mines: "A line such as 9x9x10, then rows of 0 to 8, H (hidden) and F (flag)",
  network: "An XCSP instance",
};

const example = find("example", HTMLSelectElement);
const model = find("model", HTMLSelectElement);
const paste = find("paste", HTMLDetailsElement);
const text = find("text", HTMLTextAreaElement);

/**
 * Makes the controls that choose what is on the board act on the `current` session.
 * @param {Start} start
 * @param {() => Session} current
 */
export function wireInputs(start, current) {
  /** @param {Scene} scene */
  const load = (scene) => current().load({ ...scene, model: model.value });
  model.append(...start.models.map((name) => new Option(name)));
  model.addEventListener("change", () => {
    const { shown } = current();
    if (shown) load(shown.scene);
  });
  example.addEventListener("change", () => {
    const picked = start.examples.find(({ title }) => title === example.value);
    if (picked) load(picked.scene);
  });
  find("new-game", HTMLElement).addEventListener("click", () => {
    const seed = Math.floor(Math.random() * 2 ** 32);
    load({ view: "mines", text: find("size", HTMLSelectElement).value, seed });
  });
  find("load", HTMLElement).addEventListener("click", async () => {
    const session = current();
    const trustFlags = find("trust-flags", HTMLInputElement).checked;
    await load({ view: session.view, text: text.value, trustFlags });
    paste.open = session.error !== "";
  });
}

/**
 * Shows the controls of a session's view, set to what is on its board.
 * @param {Start} start
 * @param {Session} session
 */
export function drawInputs(start, { view, shown, work }) {
  const examples = start.examples.filter(({ scene }) => scene.view === view);
  if (document.body.dataset.view !== view) {
    document.body.dataset.view = view;
    example.replaceChildren(...examples.map(({ title }) => new Option(title)));
    example.append(Object.assign(new Option("Your own"), { hidden: true }));
    text.value = "";
    text.placeholder = PROMPTS[view];
  }
  if (work || !shown) return;
  example.value = examples.find(({ scene }) => scene.text === shown.scene.text)?.title ?? "Your own";
  if (shown.scene.model) model.value = shown.scene.model;
}
