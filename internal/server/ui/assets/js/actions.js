// What can be done with a run that has ended.

import * as api from "./api.js";
import { askAgain } from "./composer.js";
import { announce, fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { askToDelete, button, fold } from "./widgets.js";

/** @import {Report} from "./types.js" */

const formats = [
  ["md", "Markdown", "Text with linked citations"],
  ["html", "Web page", "One file, to share or print"],
  ["zip", "Bundle", "With its sources, to check offline"],
  ["json", "JSON", "Every sentence and its evidence"],
];

/** @param {string} id */
function exportMenu(id) {
  const menu = fold("menu", [icon("download"), "Export"],
    h("div", { onclick: () => close() }, formats.map(([format, name, use]) =>
      h("a", { href: api.exportAddress(id, format), download: true }, name, h("span", "muted", use)))));
  const close = () => ((menu.open = false), menu.querySelector("summary")?.focus());
  menu.addEventListener("keydown", (event) => event.key === "Escape" && close());
  menu.addEventListener("focusout", ({ relatedTarget }) => relatedTarget instanceof Node && !menu.contains(relatedTarget) && (menu.open = false));
  return menu;
}

addEventListener("pointerdown", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) if (target instanceof Node && !menu.contains(target)) menu.removeAttribute("open");
});

/** @param {string} markdown */
function copyButton(markdown) {
  const copy = button("copy", "Copy", async () => {
    const copied = await navigator.clipboard.writeText(markdown).then(() => true, () => false);
    const outcome = copied ? "Copied" : "Not allowed: use Export";
    fill(copy, icon(copied ? "tick" : "alert"), outcome);
    announce(outcome);
    setTimeout(() => fill(copy, icon("copy"), "Copy"), 2500);
  });
  return copy;
}

/** @param {Report} report @param {() => void} onDeleted */
export function actions(report, onDeleted) {
  const written = report.status === "answered" || report.status === "no_answer";
  return h("div", "actions row",
    written && isSecureContext && copyButton(report.markdown),
    written && exportMenu(report.id),
    button("again", "Ask again", () => askAgain(report), report.status === "answered" ? "quiet" : "plain"),
    h("span", "grow"),
    button("trash", "Delete", () => askToDelete([{ kind: "run", id: report.id, title: report.question }], onDeleted)));
}
