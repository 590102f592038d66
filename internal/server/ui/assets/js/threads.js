// Groups the history's runs into threads.

/** @import {Entry} from "./types.js" */

/**
 * Returns a thread, oldest run first, for each entry that no other follows up.
 * A note is a thread of one. Two threads may begin with the same runs.
 * @param {Entry[]} entries
 */
export function threads(entries) {
  const byID = new Map(entries.map((entry) => [entry.id, entry]));
  const followed = new Set(entries.map((entry) => entry.follow_up));
  return entries.filter(({ id }) => !followed.has(id)).map((last) => {
    const all = [last];
    for (let earlier; (earlier = byID.get(all[0].follow_up ?? "")); ) all.unshift(earlier);
    return { first: all[0], last, all };
  });
}
