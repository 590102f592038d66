"""Read the JSON list of pages on stdin with each Python peer, and print their texts and CPU times."""

import json
import sys
import time
from collections.abc import Callable
from importlib import import_module

trafilatura = import_module("trafilatura")
rs_trafilatura = import_module("rs_trafilatura")
resiliparse = import_module("resiliparse.extract.html2text")

PEERS: dict[str, Callable[[str, str], str | None]] = {
    "trafilatura": lambda html, url: trafilatura.extract(html, url=url, include_comments=False),
    "rs-trafilatura": lambda html, url: rs_trafilatura.extract(html, url=url or None).main_content,
    "resiliparse": lambda html, _: resiliparse.extract_plain_text(html, main_content=True),
}


def main() -> None:
    pages = json.load(sys.stdin.buffer)
    readings = []
    for name, read in PEERS.items():
        texts = []
        start = time.process_time()
        for page in pages:
            try:
                texts.append(read(page["html"], page["url"]) or "")
            except (ValueError, RuntimeError) as error:
                print(f"{name}: {page['id']}: {error}", file=sys.stderr)
                texts.append("")
        readings.append({"name": name, "texts": texts, "seconds": time.process_time() - start})
    json.dump(readings, sys.stdout)


if __name__ == "__main__":
    main()
