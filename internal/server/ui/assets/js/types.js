// The JSON of the HTTP API, as far as the page reads it. See docs/http.md.

/** @typedef {{required: boolean, signed_in: boolean, user: string}} Session */

/**
 * @typedef {object} Ask
 * @property {string} question
 * @property {string} [depth]
 * @property {string} [model]
 * @property {string} [since]
 * @property {string[]} [sites]
 * @property {string[]} [blocked]
 * @property {string[]} [urls]
 * @property {{name: string, content: string}[]} [files]
 * @property {boolean} [web]
 * @property {string} [follow_up]
 */

/** @typedef {{url: string, title?: string, n?: number, published?: string, snippet?: boolean}} Source */
/** @typedef {{id: number, source: number, text: string, page?: number}} Evidence */

/**
 * @typedef {object} Sentence
 * @property {string} text
 * @property {string} verdict
 * @property {number[] | null} evidence
 * @property {string} quote
 * @property {string[]} [also]
 * @property {string} [reason]
 * @property {string} [lead]
 * @property {string} [markdown]
 * @property {string} [tail]
 */

/**
 * @typedef {object} Report
 * @property {string} id
 * @property {string} question
 * @property {"queued" | "running" | "answered" | "no_answer" | "failed" | "cancelled"} status
 * @property {string} markdown
 * @property {string} depth
 * @property {string} created
 * @property {string[] | null} queries
 * @property {Source[] | null} sources
 * @property {Evidence[] | null} evidence
 * @property {Sentence[] | null} sentences
 * @property {{url: string, reason: string}[] | null} skipped
 * @property {string[] | null} warnings
 * @property {{model: string, seconds: number}} usage
 * @property {boolean} [brief]
 * @property {boolean} [private]
 * @property {string[]} [unanswered]
 * @property {string} [follow_up]
 * @property {string} [error]
 */

/**
 * @typedef {object} RunEvent
 * @property {number} seq
 * @property {string} kind
 * @property {string} [text]
 * @property {string} [url]
 * @property {string} [title]
 * @property {string} [agent]
 * @property {string} [verdict]
 * @property {string} [quote]
 * @property {number} [source]
 * @property {string} [markdown]
 * @property {number} [done]
 * @property {number} [total]
 * @property {number} [rate]
 */

/** @typedef {{text: string, kind?: number, level?: number, page?: number}} Block */
/** @typedef {{url: string, title?: string, fetched_at?: string, blocks: Block[] | null}} StoredPage */

/**
 * @typedef {object} Entry A line of the history, or a result of a memory search.
 * @property {string} id
 * @property {string} kind
 * @property {string} title
 * @property {string} created
 * @property {string} [status]
 * @property {boolean} [private]
 * @property {string} [follow_up]
 * @property {string} [text]
 * @property {string} [url]
 * @property {string} [page_title]
 */

/** @typedef {{state: string, file?: string, done: number, total: number, error?: string}} Pull */

/**
 * @typedef {object} Models
 * @property {string} default
 * @property {{id: string}[]} models
 * @property {{id: string, size: number}} suggested
 * @property {Pull} pull
 * @property {string} [warning]
 */

/** @typedef {{claim: string, verdict: string, quote: string, reason?: string, url?: string, title?: string, link?: string}} Finding */
/** @typedef {{claims: Finding[], dead_links: {url: string, reason: string}[], uncited: number}} Audit */

export {};
