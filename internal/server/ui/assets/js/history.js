// Earlier runs and notes: listed, searched and deleted.

import * as api from "./api.js";
import { announce, fill, h, sleep, words } from "./dom.js";
import { count, day, dotted, site, time } from "./format.js";
import { icon } from "./icons.js";
import { askToDelete, button, failure, iconButton, modal } from "./widgets.js";

/** @import {Entry} from "./types.js" */

const pageSize = 50;

/** @type {Record<string, string>} */
const states = { queued: "Queued", running: "Running", no_answer: "No answer", failed: "Failed", cancelled: "Stopped" };

/** @param {Entry} entry */
async function showNote({ id, created }) {
  const body = await api.note(id).then(({ text }) => words("p", "note", text), failure);
  const dialog = modal("confirm", "Note", h("h2", {}, `Note of ${day(created)}`), body, h("div", "row end", button(null, "Close", () => dialog.close(), "plain")));
}

/** @param {() => void} onSaved */
function writeNote(onSaved) {
  const text = h("textarea", { rows: 5, dir: "auto", required: true, "aria-label": "Note" });
  const problem = h("div");
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    api.remember(text.value).then(() => (dialog.close(), onSaved()), (error) => fill(problem, failure(error)));
  }
  const dialog = modal("confirm", "New note", h("form", { onsubmit },
    h("h2", {}, "New note"), text, problem,
    h("div", "row end", button(null, "Cancel", () => dialog.close(), "plain"), h("button", "primary", "Save"))));
}

/** @param {Entry} entry @param {string} when @param {() => void} onDeleted */
function line(entry, when, onDeleted) {
  const parts = [
    words("span", "title", entry.title),
    entry.text && entry.text !== entry.title && words("span", "excerpt", entry.text),
    h("span", "muted", dotted(entry.kind === "note" && "Note", entry.follow_up && "Follow-up", when, states[entry.status ?? ""], entry.private && "Private",
      entry.url && `from ${entry.page_title || site(entry.url)}`)),
  ];
  return h("li", {},
    entry.kind === "note" ? h("button", { type: "button", class: "entry", onclick: () => showNote(entry) }, parts) : h("a", { class: "entry", href: `#/run/${entry.id}` }, parts),
    iconButton("trash", `Delete ${entry.title}`, () => askToDelete(entry, onDeleted)));
}

/** @param {string} when */
function dayName(when) {
  return { [day(Date.now() - 864e5)]: "Yesterday", [day(Date.now())]: "Today" }[day(when)] ?? day(when);
}

/** @param {string} query @param {AbortSignal} signal */
export async function historyPage(query, signal) {
  const box = h("input", { id: "question", type: "search", dir: "auto", value: query, placeholder: "Search reports, their pages and notes", "aria-label": "Search memory" });
  const results = h("div", "entries");
  let loading = new AbortController();
  /** @type {Entry[]} */
  let entries = [];
  let more = false;

  function draw() {
    const searching = box.value.trim() !== "";
    /** @type {Map<string, HTMLElement[]>} */
    const groups = new Map();
    for (const entry of entries.filter(({ kind }) => kind !== "chat")) {
      const name = searching ? "Best matches" : dayName(entry.created);
      const forgotten = () => ((entries = entries.filter(({ id }) => id !== entry.id)), draw(), box.focus({ preventScroll: true }));
      groups.set(name, [...(groups.get(name) ?? []), line(entry, (searching ? day : time)(entry.created), forgotten)]);
    }
    fill(results,
      [...groups].flatMap(([name, lines]) => [h("h2", "label", name), h("ul", {}, lines)]),
      !groups.size && !more && h("p", "empty", searching ? "Nothing in memory matches. Try other words." : "Nothing here yet. Your reports are kept here, with the pages that they cite."),
      more && older);
  }

  /** @param {Entry[]} kept the entries to go on from @param {number} [pause] for the user to finish typing */
  async function load(kept, pause = 0) {
    loading.abort();
    loading = new AbortController();
    const current = AbortSignal.any([signal, loading.signal]);
    const q = box.value.trim();
    try {
      await sleep(pause, current);
      history.replaceState(null, "", q ? `#/history/${encodeURIComponent(q)}` : "#/history");
      const found = await (q ? api.recall(q, current) : api.history({ limit: `${pageSize}`, before: kept.at(-1)?.created ?? "" }, current));
      [entries, more] = [[...kept, ...found], !q && found.length === pageSize];
      draw();
      if (q) announce(count(found.length, "match", "matches"));
    } catch (error) {
      if (!current.aborted) fill(results, failure(error));
    }
  }

  const older = button("down", "Show older", () => load(entries), "plain");
  box.addEventListener("input", () => load([], 250));
  await load([]);
  return {
    title: "History",
    element: h("div", "page",
      h("div", "row spread", h("h1", { tabindex: -1 }, "History"), button("plus", "New note", () => writeNote(() => load([])), "plain")),
      h("div", { class: "search", role: "search" }, icon("search"), box), results),
  };
}
