// What a question may come with: a model, filters, and sources of the user's own.

import { fill, h, preferences, words } from "./dom.js";
import { bytes } from "./format.js";
import { icon } from "./icons.js";
import { iconButton } from "./widgets.js";

/** @import {Ask, Models} from "./types.js" */

// The server's limits, met here before a file is read.
const maxFiles = 50;
const maxBytes = 32 << 20;

const periods = { "": "Any time", day: "In the past day", week: "In the past week", month: "In the past month", year: "In the past year" };

/** @param {File} file @returns {Promise<{name: string, content: string}>} */
function encode(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve({ name: file.name, content: String(reader.result).replace(/^.*,/, "") });
    reader.onerror = () => reject(new Error(`${file.name} could not be read. Remove it and attach it again; a folder cannot be attached.`));
    reader.readAsDataURL(file);
  });
}

/** @param {string} name @param {string} placeholder */
const field = (name, placeholder) => h("input", { name, placeholder, autocomplete: "off", autocapitalize: "off", spellcheck: "false" });

/** @param {HTMLInputElement} input */
const domains = (input) => input.value.split(/[\s,;]+/).filter(Boolean);

export class Options {
  /** @type {File[]} */
  files = [];
  #model = h("select", { name: "model" });
  #since = h("select", { name: "since" }, Object.entries(periods).map(([value, label]) => h("option", { value }, label)));
  #sites = field("sites", "example.org, example.com");
  #blocked = field("blocked", "example.net");
  #urls = field("urls", "https://…, with spaces between several");
  #web = h("input", { type: "checkbox", name: "web" });
  #alsoWeb = h("label", "row tick", this.#web, "Search the web too");
  #chips = h("div", "chips");

  attached = h("div", { class: "attached", hidden: true }, this.#chips, this.#alsoWeb);
  panel = h("div", { class: "options", id: "options", hidden: true, oninput: () => this.#draw() },
    h("label", {}, "Model", this.#model), h("label", {}, "Published", this.#since),
    h("label", {}, "Only these sites", this.#sites), h("label", {}, "Never these sites", this.#blocked),
    h("label", "wide", "Pages to read", this.#urls));

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
    this.#model.addEventListener("change", () => preferences.set("model", this.model));
  }

  get model() {
    return this.#model.value;
  }

  /** How many filters are set. */
  get count() {
    return [this.#since, this.#sites, this.#blocked, this.#urls].filter(({ value }) => value.trim()).length;
  }

  /** @param {Models} list */
  offer(list) {
    fill(this.#model, list.models.map(({ id }) => h("option", { value: id }, id === "none" ? "None: quote the sources" : id)));
    const chosen = preferences.get("model");
    this.#model.value = list.models.some(({ id }) => id === chosen) ? chosen : list.default;
    this.#draw();
  }

  /** @param {File[]} files */
  attach(files) {
    const all = [...this.files, ...files];
    const empty = files.find(({ size }) => !size);
    if (empty) throw new Error(`“${empty.name}” is empty. Attach a file with text in it.`);
    if (all.length > maxFiles || all.reduce((sum, { size }) => sum + size, 0) > maxBytes) {
      throw new Error(`A question takes ${maxFiles} files and ${maxBytes >> 20} MB in all. For more, run \`forage --from FOLDER\` in a terminal.`);
    }
    this.files = all;
    this.#draw();
  }

  /** @param {Ask} ask @param {File[]} files */
  restore({ since = "", sites = [], blocked = [], urls = [], web = false }, files) {
    this.#since.value = since;
    this.#sites.value = sites.join(", ");
    this.#blocked.value = blocked.join(", ");
    this.#urls.value = urls.join(" ");
    this.#web.checked = web;
    this.files = files;
    this.#draw();
  }

  /** @returns {Promise<Omit<Ask, "question">>} */
  async read() {
    const urls = this.#urls.value.split(/,?\s+/).filter(Boolean).map((url) => (url.includes("://") ? url : `https://${url}`));
    return {
      model: this.model || undefined, since: this.#since.value || undefined, sites: domains(this.#sites), blocked: domains(this.#blocked),
      urls, files: await Promise.all(this.files.map(encode)), web: this.#web.checked,
    };
  }

  #draw() {
    /** @param {File} file */
    const remove = (file) => {
      this.files = this.files.filter((other) => other !== file);
      this.#draw();
      this.panel.closest("form")?.querySelector("textarea")?.focus();
    };
    fill(this.#chips, this.files.map((file) => h("span", "chip",
      icon("page"), words("span", "clip", file.name), h("span", "muted", bytes(file.size)), iconButton("close", `Remove ${file.name}`, () => remove(file)))));
    this.attached.hidden = !this.files.length && !this.#urls.value.trim();
    this.onChange();
  }
}
