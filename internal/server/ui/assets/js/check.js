// Checks someone else's report against the pages that it links to.

import { tally } from "./answer.js";
import * as api from "./api.js";
import { origin, verdictTag } from "./citation.js";
import { announce, fill, h, webLink, words } from "./dom.js";
import { count } from "./format.js";
import { icon } from "./icons.js";
import { button, failure, notice, sentence } from "./widgets.js";

/** @import {Audit, Finding} from "./types.js" */

/** @param {Finding} finding */
function line({ claim, verdict, quote, reason, url, title, link }) {
  const proof = [quote && words("span", "quoted", quote), url && origin({ source: { url, title } })];
  return h("li", `finding ${verdict}`,
    verdictTag(verdict),
    h("div", {},
      words("p", "claim", claim),
      reason && words("p", "reason", sentence(reason)),
      proof.some(Boolean) && (webLink(link, { class: "quote" }, ...proof) ?? h("div", "quote", proof))));
}

/** @param {Audit} audit */
function outcome({ claims, dead_links: dead, uncited }) {
  if (!claims.length) return [notice("info", "No cited claim was found. Paste the report as Markdown, with its links.")];
  return [
    h("div", "answer-head", h("h2", "label", `${count(claims.length, "claim")} checked`), tally(claims, "not supported")),
    h("ol", {}, claims.map(line)),
    dead.length > 0 && notice("warning", `${count(dead.length, "link")} could not be read:`,
      h("ul", {}, dead.map(({ url, reason }) => h("li", {}, h("bdi", {}, url), `: ${reason}`)))),
    uncited > 0 && notice("info", `${count(uncited, "sentence cites nothing, and was", "sentences cite nothing, and were")} not checked.`),
  ];
}

/** @param {AbortSignal} signal */
export function checkPage(signal) {
  const text = h("textarea", {
    id: "question", rows: 9, dir: "auto", required: true, "aria-label": "The report, in Markdown",
    placeholder: "The bridge opened in 1932 ([source](https://example.org/bridge)).",
  });
  const results = h("section", "findings");
  let checking = new AbortController();
  const submit = h("button", "primary", icon("proof"), "Check it");
  const stop = button("stop", "Stop", () => checking.abort(), "plain");
  stop.hidden = true;

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    checking = new AbortController();
    [submit.hidden, stop.hidden] = [true, false];
    stop.focus();
    fill(results, h("p", "row", h("span", "sign"), "Reading the linked pages…"));
    announce("Reading the linked pages");
    try {
      const audit = await api.check(text.value, AbortSignal.any([signal, checking.signal]));
      fill(results, outcome(audit));
      announce(`${count(audit.claims.length, "claim")} checked`);
    } catch (error) {
      fill(results, !checking.signal.aborted && failure(error));
    }
    const focused = document.activeElement === stop;
    [submit.hidden, stop.hidden] = [false, true];
    if (focused) submit.focus();
  }

  return {
    title: "Check a report",
    element: h("div", "page",
      h("h1", { tabindex: -1 }, "Check a report"),
      h("p", "lede", "Paste anyone’s report as Markdown. forage reads the pages that it links to, and shows whether they say what it claims."),
      h("form", { class: "check", onsubmit }, text, h("div", "row spread", h("p", "muted", "“Supported” means that the source says so, not that it is true."), submit, stop)),
      results),
  };
}
