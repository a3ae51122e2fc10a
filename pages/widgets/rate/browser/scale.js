// One question, with its row of buttons and its labelled ends.

import { animate, element } from "./dom.js";

export class ScaleRow {
  #buttons = new Map();

  constructor(stage, prompt, choose) {
    const { question, about, low, high } = prompt;
    const labels = { [low]: prompt.low_label, [high]: prompt.high_label };
    for (let value = low; value <= high; value += 1) {
      const attributes = {
        type: "button",
        "aria-label": value in labels && `${value}: ${labels[value]}`,
        // The second click of a double click would rate a pair that nobody has read.
        onclick: (event) => event.detail <= 1 && choose(value),
        // A click leaves no focus ring, which would look like an answer to the next pair.
        onmousedown: (event) => event.preventDefault(),
      };
      this.#buttons.set(value, element("button", attributes, `${value}`.replace("-", "−")));
    }
    const subject = about !== "pair" && element("span", { class: "subject" }, stage.say(about));
    const ends = [low, high].map((value) => element("span", { dir: "auto" }, labels[value]));
    this.node = element(
      "fieldset",
      { class: "scale" },
      element("legend", { dir: "auto" }, subject, subject && " ", question),
      element("div", { class: "points" }, [...this.#buttons.values()]),
      element("div", { class: "ends", "aria-hidden": "true" }, ends),
    );
  }

  show(rating, isActive) {
    this.node.classList.toggle("active", isActive);
    for (const [value, point] of this.#buttons) {
      point.setAttribute("aria-pressed", `${value === rating}`);
    }
  }

  /** Shows which answer was taken, as the next pair is already up. */
  flash(value) {
    const lit = { background: "var(--accent)", color: "white", offset: 0 };
    animate(this.#buttons.get(value), [lit], 260);
  }
}
