// One question and its answer, from the queue to the report.

import { actions } from "./actions.js";
import { Answer, leftOut, tally } from "./answer.js";
import * as api from "./api.js";
import { verdictTag } from "./citation.js";
import { claimsOf, streamedClaim } from "./claims.js";
import { announce, fill, h, words } from "./dom.js";
import { follow, underWay } from "./follow.js";
import { capital, count, day, dotted } from "./format.js";
import { Sources } from "./sources.js";
import { Steps } from "./steps.js";
import { button, failure, notice, sentence } from "./widgets.js";

/** @import {Claim} from "./claims.js" */
/** @import {Report, RunEvent} from "./types.js" */

/** Says why a run has no answer, and what to do. @param {Report} report @returns {[string, string] | undefined} */
function setback({ status, error, sources, skipped }) {
  if (status === "failed") return ["The run failed", error || "Run `forage doctor` on the server to find the cause."];
  if (status === "cancelled") return ["You stopped this run", "Its report was not finished."];
  if (status !== "no_answer") return undefined;
  let why = "The search found nothing.";
  if (sources?.length) why = `forage read ${count(sources.length, "source")} and found no answer, so it does not guess.`;
  else if (skipped?.length) why = `No page could be read; the first was skipped for this reason: ${skipped[0].reason}.`;
  return ["The sources do not say", `${why} Try other words, fewer filters or a greater depth.`];
}

export class Turn {
  #steps = new Steps();
  #sources = new Sources();
  #answer = new Answer();
  #about = h("p", "about muted");
  #stop = button("stop", "Stop", () => api.cancel(this.report.id).catch((error) => this.#notices.append(failure(error))), "plain");
  #verdicts = h("div", "answer-head");
  #notices = h("div", "notices");
  #end = h("div", "ending");
  /** @type {Claim[]} */
  #streamed = [];
  /** @type {Set<string>} */
  #warnings = new Set();

  /** @type {Report} */
  report;

  /** @param {Report} report @param {(turn: Turn) => void} onDeleted */
  constructor(report, onDeleted) {
    this.report = report;
    this.onDeleted = onDeleted;
    this.heading = h("h1", { dir: "auto", tabindex: -1, class: report.question.length > 140 ? "long" : undefined }, report.question);
    this.element = h("article", "turn",
      h("div", "opening",
        h("header", {}, this.heading, h("div", "row spread", this.#about, this.#stop)),
        this.#steps.element, this.#sources.element),
      h("div", "answer", this.#verdicts, this.#answer.text, this.#notices, this.#end),
      this.#answer.margin);
    if (underWay(report)) this.#begin();
    else this.#conclude();
  }

  /** Shows the run as it goes, and returns when it has ended. @param {AbortSignal} signal */
  async watch(signal) {
    try {
      this.report = await follow(this.report.id, { onEvent: (event) => this.#note(event), onConnection: (offline) => this.#steps.connection(offline) }, signal);
    } catch (error) {
      if (signal.aborted) return;
      this.report = { ...this.report, status: "failed", error: error instanceof Error ? error.message : String(error) };
    }
    const focused = this.element.contains(document.activeElement) && document.activeElement;
    this.#conclude();
    if (focused && (focused === this.#stop || !focused.isConnected)) this.heading.focus({ preventScroll: true });
    announce(setback(this.report)?.[0] ?? "The answer is ready.");
    api.historyChanged(null);
  }

  #begin() {
    this.#streamed = [];
    this.#warnings.clear();
    this.#steps.begin();
    this.#sources.clear();
    this.#answer.clear();
    this.#describe("");
    this.element.dataset.status = "running";
    fill(this.#verdicts);
    fill(this.#notices);
  }

  /** @param {string} model */
  #describe(model) {
    const { depth, created } = this.report;
    this.#about.textContent = dotted(capital(depth || "standard"), model === "none" ? "no model" : model, day(created), this.report.private && "private");
  }

  /** @param {RunEvent} event */
  #note(event) {
    const { kind, text = "", url = "", title } = event;
    this.#steps.note(event);
    if (kind === "restart") this.#begin();
    else if (kind === "model") this.#describe(text);
    else if (kind === "found") this.#sources.expect({ url, title });
    else if (kind === "read") this.#sources.add({ url, title });
    else if (kind === "skipped") this.#sources.giveUp(url);
    else if (kind === "stage" && text === "select") this.#sources.giveUp();
    else if (kind === "quote") this.#answer.quote("Best quotations so far", [{ source: { url, title }, quote: text }]);
    else if (kind === "warning") this.#warn(text);
    else if (kind === "sentence" && !this.#streamed.some((claim) => claim.text === text)) {
      this.#streamed.push(streamedClaim(event));
      this.#answer.write(this.#streamed);
      fill(this.#verdicts, h("h2", "label", "Answer so far"), tally(this.#streamed, "left out"));
    }
  }

  /** @param {string} text */
  #warn(text) {
    if (!this.#warnings.has(text)) this.#notices.append(notice("warning", sentence(text)));
    this.#warnings.add(text);
  }

  #conclude() {
    const { report } = this;
    const claims = claimsOf(report);
    this.element.dataset.status = report.status;
    this.#stop.hidden = true;
    this.#describe(report.status === "failed" || report.status === "cancelled" ? "" : report.usage.model);
    this.#steps.end(report);
    this.#sources.giveUp();
    // A run that broke off keeps what it had streamed.
    if (report.status === "answered" || report.status === "no_answer") this.#showReport(claims);
    report.warnings?.forEach((warning) => this.#warn(warning));

    const trouble = setback(report);
    fill(this.#end,
      trouble && h("div", `setback ${report.status}`, h("h2", {}, trouble[0]), h("p", {}, sentence(trouble[1]))),
      report.unanswered?.length ? notice("info", "No evidence was found for:", h("ul", {}, report.unanswered.map((query) => h("li", {}, h("bdi", {}, query))))) : null,
      leftOut(claims),
      actions(report, () => this.onDeleted(this)));
  }

  /** @param {Claim[]} claims */
  #showReport(claims) {
    const { id, sources, brief } = this.report;
    const kept = claims.filter(({ verdict }) => verdict !== "unsupported");
    const citations = kept.flatMap((claim) => claim.citations);
    this.#warnings.clear();
    fill(this.#notices);
    this.#sources.clear();
    for (const source of sources ?? []) this.#sources.add(source, id, citations.filter((citation) => citation.source === source));
    this.#answer.clear();
    if (!brief) this.#answer.quote("In the sources’ words", citations);
    this.#answer.write(kept);
    if (!kept.length) fill(this.#verdicts);
    else if (brief) fill(this.#verdicts, h("h2", "label", "Closest passages"), verdictTag("supported", "Quoted exactly"));
    else fill(this.#verdicts, h("h2", "label", "Answer"), tally(claims, "left out"));
  }
}
