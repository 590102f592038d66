// A run with those that it follows up, and the box for the next question.

import * as api from "./api.js";
import { Composer } from "./composer.js";
import { fill, h, words } from "./dom.js";
import { underWay } from "./follow.js";
import { icon } from "./icons.js";
import { modelOffer } from "./models.js";
import { Turn } from "./turn.js";

/** @import {Report} from "./types.js" */

/** Returns a run after the earlier ones of its thread, as far as they are still kept. @param {string} id @param {AbortSignal} signal */
async function reports(id, signal) {
  const all = [await api.report(id, signal)];
  for (let earlier; (earlier = all[0].follow_up); ) {
    try {
      all.unshift(await api.report(earlier, signal));
    } catch (error) {
      if (error instanceof api.ApiError && error.status === 404) break;
      throw error;
    }
  }
  return all;
}

/** Offers the sides of a question that its plan named, the unanswered ones first. @param {Report} report */
function leads({ question, unanswered = [], queries, status }) {
  /** @param {string} text */
  const terms = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  const asked = new Set(terms(question));
  const all = status === "answered" ? [...new Set([...unanswered, ...(queries ?? [])])] : [];
  return all.filter((query) => !query.includes(question) && terms(query).some((term) => !asked.has(term))).slice(0, 3);
}

/** @param {string} id @param {AbortSignal} signal */
export async function threadPage(id, signal) {
  const turns = (await reports(id, signal)).map((report) => new Turn(report, deleted));
  const last = turns[turns.length - 1];
  const further = h("section", "further");
  const composer = new Composer(signal, true);
  const element = h("div", "thread", turns.map((turn) => turn.element), further, h("div", "dock", composer.element));

  /** @param {Turn} turn */
  function deleted(turn) {
    if (turn === last) location.replace(turns.length > 1 ? `#/run/${last.report.follow_up}` : "#/");
    else dispatchEvent(new HashChangeEvent("hashchange"));
  }

  function offerFollowUp() {
    const from = turns.findLast(({ report }) => report.status === "answered" || report.status === "no_answer");
    composer.followUp(from?.report.id, underWay(last.report));
    if (last.report.usage.model === "none" && last.report.brief) further.before(modelOffer(signal));
    const questions = leads(last.report);
    fill(further, questions.length > 0 && h("h2", "label", "Look further"),
      questions.map((question) => h("button", { type: "button", onclick: () => composer.ask(question) }, icon("turn"), words("span", "", question))));
  }

  offerFollowUp();
  if (underWay(last.report)) last.watch(signal).then(() => signal.aborted || offerFollowUp());
  return {
    title: last.report.question,
    element,
    shown() {
      if (turns.length > 1) last.element.scrollIntoView();
      (composer.drafted ? composer.box : last.heading).focus({ preventScroll: true });
    },
  };
}
