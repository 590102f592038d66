// The server's models, and the offer to download one.

import * as api from "./api.js";
import { announce, fill, h, preferences, sleep } from "./dom.js";
import { bytes } from "./format.js";
import { button, download, failure, notice, sentence } from "./widgets.js";

/** @import {Models, Pull} from "./types.js" */

const updates = new EventTarget();
/** @type {Models | undefined} */
let known;
let fetching = false;

async function refresh() {
  if (fetching) return;
  fetching = true;
  known = await api.models().catch(() => known); // without a list, a run gets the server's default
  fetching = false;
  updates.dispatchEvent(new Event("list"));
}

/** Calls back with the list, and again when it is fetched anew. @param {(list: Models) => void} callback @param {AbortSignal} signal */
export function watchModels(callback, signal) {
  const tell = () => known && callback(known);
  updates.addEventListener("list", tell, { signal });
  tell();
  refresh();
}

/** Offers the suggested model if the server has none. The download is the server's, and outlasts the page. @param {AbortSignal} signal */
export function modelOffer(signal) {
  const element = h("div");
  const status = h("div");
  const start = button("download", "", () => change("POST"), "primary");
  const stop = button(null, "Stop the download", () => change("DELETE"), "plain");
  const card = h("section", "offer",
    h("h2", {}, "Add a model to get written reports"),
    h("p", "muted", "Until then, forage answers with exact quotations from the pages that it reads. The model runs on the same machine as forage."),
    status, start, stop);
  let polling = false;

  /** @param {"POST" | "DELETE"} method */
  async function change(method) {
    await api.pull(method).then(show, (error) => fill(status, failure(error)));
    (start.hidden ? stop : start).focus();
  }

  /** @param {Pull} pull */
  function show({ state, file, done, total, error }) {
    start.hidden = state === "running";
    stop.hidden = !start.hidden;
    fill(status, state === "running" && download(file || "the model", done, total), state === "failed" && failure(error));
    if (state === "running" && !polling) poll().catch(() => {}); // it throws only when the page is left
  }

  async function poll() {
    polling = true;
    for (let state = "running"; state === "running"; ) {
      await sleep(500, signal);
      const pull = await api.pull("GET").catch(() => undefined);
      if (!pull) continue;
      show(pull);
      state = pull.state;
      if (state === "done") {
        preferences.set("model", "");
        announce("The model is ready.");
        refresh();
      }
    }
    polling = false;
  }

  watchModels(({ models, suggested, pull, warning }) => {
    const none = models.every(({ id }) => id === "none");
    fill(start, start.firstChild, `Download ${suggested.id} (${bytes(suggested.size)})`);
    fill(element, (none || pull.state === "running") && card, warning && notice("warning", sentence(warning)));
    show(pull);
  }, signal);
  return element;
}
