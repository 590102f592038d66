"""The plain baseline: our reconstruction of the common recipe for local research.

The model writes queries, reads each page, and writes a report from its findings.
"""

import html
import itertools
import json
import os
import re
import sys
import urllib.parse
import urllib.request

QUERIES = 8
PAGES = 15
PAGE_CHARS = 4000
FINDING_CHARS = 1500
FINDINGS_CHARS = 12000


def get(url: str, body: object = None) -> str:
    data = None if body is None else json.dumps(body).encode()
    with urllib.request.urlopen(url, data) as reply:
        return str(reply.read().decode())


def ask(prompt: str, tokens: int) -> str:
    request = {
        "model": os.environ["BENCH_MODEL"],
        "messages": [{"role": "user", "content": prompt}],
        "options": {"num_predict": tokens, "temperature": 0.3},
    }
    lines = get(os.environ["OLLAMA_HOST"] + "/api/chat", request).splitlines()
    return "".join(json.loads(line)["message"]["content"] for line in lines)


def search(query: str) -> list[str]:
    form = urllib.parse.urlencode({"q": query, "format": "json"})
    found = json.loads(get(os.environ["SEARXNG_URL"] + "/search?" + form))
    return [result["url"] for result in found["results"]]


def read(url: str) -> str:
    text = html.unescape(re.sub(r"<[^>]*>", " ", get(url)))
    return " ".join(text.split())[:PAGE_CHARS]


def main(question: str) -> None:
    plan = ask(f"Write 5 to 8 web search queries, one a line, for: {question}", 200)
    queries = [question, *filter(str.strip, plan.splitlines())][:QUERIES]
    found = itertools.chain.from_iterable(map(search, queries))
    urls = list(dict.fromkeys(found))[:PAGES]

    findings = []
    for n, url in enumerate(urls, 1):
        finding = ask(
            f"Page:\n{read(url)}\n\nQuestion: {question}\n"
            "Briefly list the facts on this page that help to answer the question.",
            FINDING_CHARS // 4,
        )
        findings.append(f"[{n}] {finding[:FINDING_CHARS]}")

    words = os.environ["BENCH_WORDS"]
    length = "" if words == "0" else f" of about {words} words"
    evidence = "\n\n".join(findings)[:FINDINGS_CHARS]
    report = ask(
        f"Findings:\n{evidence}\n\nQuestion: {question}\n"
        f"Write a report{length} that answers the question from the findings. "
        "After each sentence, cite its finding like [1].",
        2000,
    )
    numbered = {str(n): url for n, url in enumerate(urls, 1)}
    print(json.dumps({"markdown": report, "numbered": numbered}))


if __name__ == "__main__":
    main(sys.argv[1])
