// The question box.

import * as api from "./api.js";
import { fill, h, preferences } from "./dom.js";
import { capital, dotted } from "./format.js";
import { icon } from "./icons.js";
import { watchModels } from "./models.js";
import { Options } from "./options.js";
import { button, failure, iconButton } from "./widgets.js";

/** @import {Ask, Report} from "./types.js" */
/** @typedef {{ask: Ask, files: File[]}} Draft */

/** @type {Record<string, string>} */
const depths = {
  quick: "One search and a short answer",
  standard: "Several searches and a structured report",
  deep: "Rounds of searches and a report in sections",
};

/** @type {Map<string, Draft>} what this tab asked, by run: a report does not tell its filters and files */
const asked = new Map();
/** @type {Draft | undefined} for the next box that is shown */
let waiting;

/** Puts a run's question back in the box that it came from, to be changed or sent as it is. @param {Report} report */
export function askAgain({ id, question, depth, follow_up }) {
  waiting = asked.get(id) ?? { ask: { question, depth }, files: [] };
  location.hash = follow_up ? `#/run/${follow_up}` : "#/";
}

export class Composer {
  box = h("textarea", { id: "question", name: "question", rows: 1, dir: "auto", enterkeyhint: "send" });
  #options = new Options(() => this.#draw());
  #depths = Object.entries(depths).map(([value, use]) => h("input", { type: "radio", name: "depth", value, "aria-description": use }));
  #toggle = button("sliders", "", () => this.#showOptions(Boolean(this.#options.panel.hidden)));
  #picker = h("input", { type: "file", multiple: true, hidden: true });
  #send = h("button", { class: "primary square", "aria-label": "Ask", title: "Ask" }, icon("send"));
  #hint = h("p", "hint muted");
  #problem = h("div");
  /** @type {string | undefined} */
  #followUp;
  #busy = false;

  /** @param {AbortSignal} signal ends with its page @param {boolean} [compact] */
  constructor(signal, compact = false) {
    this.element = h("form", compact ? "composer compact" : "composer",
      this.#problem,
      h("div", "field",
        this.box, this.#options.attached, this.#options.panel,
        h("div", "bar",
          h("div", { class: "segments", role: "radiogroup", "aria-label": "Depth" },
            this.#depths.map((input) => h("label", { title: depths[input.value] }, input, capital(input.value)))),
          h("span", "grow"),
          iconButton("clip", "Attach files", () => this.#picker.click()), this.#picker, this.#toggle, this.#send)),
      this.#hint);
    this.#toggle.setAttribute("aria-controls", this.#options.panel.id);
    this.#listen();

    const draft = waiting;
    waiting = undefined;
    this.drafted = Boolean(draft);
    this.box.value = draft?.ask.question ?? "";
    const depth = draft?.ask.depth ?? preferences.get("depth");
    (this.#depths.find(({ value }) => value === depth) ?? this.#depths[1]).checked = true;
    if (draft) this.#options.restore(draft.ask, draft.files);
    this.#showOptions(this.#options.count > 0);
    this.followUp(undefined, false);
    watchModels((list) => this.#options.offer(list), signal);
  }

  /** @param {string | undefined} id the run to go on from @param {boolean} busy whether to wait for one under way */
  followUp(id, busy) {
    this.#followUp = id;
    this.#busy = busy;
    this.box.placeholder = id || busy ? "Ask a follow-up" : "Ask a question";
    this.box.setAttribute("aria-label", this.box.placeholder);
    this.#draw();
  }

  /** @param {string} question */
  async ask(question) {
    if (this.#busy || !question.trim()) return;
    this.#busy = true;
    this.#draw();
    try {
      const ask = { question: question.trim(), depth: this.#depth, follow_up: this.#followUp, ...(await this.#options.read()) };
      const { id } = await api.start(ask);
      asked.set(id, { ask: { ...ask, files: [] }, files: this.#options.files });
      if (this.element.isConnected) location.hash = `#/run/${id}`;
    } catch (error) {
      fill(this.#problem, failure(error));
      this.#busy = false;
      this.#draw();
    }
  }

  get #depth() {
    return this.#depths.find(({ checked }) => checked)?.value ?? "standard";
  }

  #listen() {
    const form = this.element;
    this.box.addEventListener("focus", () => form.classList.add("used"));
    form.addEventListener("submit", (event) => (event.preventDefault(), this.ask(this.box.value)));
    form.addEventListener("input", () => (fill(this.#problem), this.#draw()));
    for (const input of this.#depths) input.addEventListener("change", () => preferences.set("depth", input.value));
    this.box.addEventListener("keydown", (event) => {
      // Safari ends a composition before its Enter, which only keyCode then tells apart.
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
      event.preventDefault();
      this.ask(this.box.value);
    });
    this.#picker.addEventListener("change", () => (this.#attach(this.#picker.files), (this.#picker.value = "")));
    form.addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
    form.addEventListener("drop", (event) => {
      if (!event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.#attach(event.dataTransfer.files);
    });
  }

  /** @param {FileList | null} files */
  #attach(files) {
    try {
      this.#options.attach([...(files ?? [])]);
    } catch (error) {
      fill(this.#problem, failure(error));
    }
  }

  /** @param {boolean} open */
  #showOptions(open) {
    this.#options.panel.hidden = !open;
    this.#toggle.setAttribute("aria-expanded", String(open));
  }

  #draw() {
    const { model, count } = this.#options;
    this.#send.disabled = this.#busy || !this.box.value.trim();
    this.#hint.textContent = dotted(depths[this.#depth], model === "none" ? "quoted, with no model" : model);
    fill(this.#toggle, icon("sliders"), h("span", "wordy", "Options"), count > 0 && h("span", "number", String(count)));
  }
}
