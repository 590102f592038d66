// Earlier runs and notes: listed, searched and deleted.

import * as api from "./api.js";
import { announce, fill, h, sleep, words } from "./dom.js";
import { count, day, dotted, site, time } from "./format.js";
import { icon } from "./icons.js";
import { threads } from "./threads.js";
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

/** @param {{first: Entry, last: Entry, all: Entry[]}} thread @param {string} when @param {() => void} onDelete */
function line({ first, last, all }, when, onDelete) {
  const excerpt = last.text ?? last.title;
  const parts = [
    words("span", "title", first.title),
    excerpt !== first.title && words("span", "excerpt", excerpt),
    h("span", "muted", dotted(last.kind === "note" && "Note", when, all.length > 1 && count(all.length, "question"), states[last.status ?? ""],
      last.private && "Private", last.url && `from ${last.page_title || site(last.url)}`)),
  ];
  return h("li", {},
    last.kind === "note" ? h("button", { type: "button", class: "entry", onclick: () => showNote(last) }, parts) : h("a", { class: "entry", href: `#/run/${last.id}` }, parts),
    iconButton("trash", `Delete ${first.title}`, onDelete));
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
    const listed = threads(entries.filter(({ kind }) => kind !== "chat"));
    for (const thread of listed) {
      const { created } = thread.last;
      const name = searching ? "Best matches" : dayName(created);
      const own = () => thread.all.filter((entry) => listed.every((other) => other === thread || !other.all.includes(entry)));
      groups.set(name, [...(groups.get(name) ?? []), line(thread, (searching ? day : time)(created), () => remove(own()))]);
    }
    fill(results,
      [...groups].flatMap(([name, lines]) => [h("h2", "label", name), h("ul", {}, lines)]),
      !groups.size && !more && h("p", "empty", searching ? "Nothing in memory matches. Try other words." : "Nothing here yet. Your reports are kept here, with the pages that they cite."),
      more && older);
  }

  /** @param {Entry[]} unwanted */
  function remove(unwanted) {
    askToDelete(unwanted, () => {
      entries = entries.filter((entry) => !unwanted.includes(entry));
      draw();
      box.focus({ preventScroll: true });
    });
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
