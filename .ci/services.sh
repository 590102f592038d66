# Starts Ollama and PostgreSQL on loopback, and tells the tests where they are.

# import NAME REPO [FLAG...]: makes an Ollama model of downloaded weights, and prints its GGUF file.
import() {
  if ! ollama show "$1" >/dev/null 2>&1; then
    (cd "$tools/weights/$2" && echo 'FROM .' >Modelfile && ollama create "$1" "${@:3}" >/dev/null 2>&1)
  fi
  ln -sf "$(ollama show "$1" --modelfile | awk '/^FROM/ {print $2}')" "$tools/${1/:/-}.gguf"
  echo "$tools/${1/:/-}.gguf"
}

# Ollama takes a sentence-transformers model only with its pooling set in config.json.
flatten_pooling() {
  python3 - "$tools/weights/$1" <<'END'
import json, pathlib, sys
folder = pathlib.Path(sys.argv[1])
modules = [{**m, "path": "."} if "Pooling" in m["type"] else m for m in json.loads((folder / "modules.json").read_text())]
(folder / "modules.json").write_text(json.dumps(modules))
config = json.loads((folder / "config.json").read_text())
(folder / "config.json").write_text(json.dumps({**config, "pooling_mode_mean_tokens": True}))
END
}

# PostgreSQL refuses to run as root.
postgres() {
  local program=$(pg_config --bindir)/$1
  if [ "$(id -u)" = 0 ]; then (cd / && runuser -u postgres -- "$program" "${@:2}"); else "$program" "${@:2}"; fi
}

stop_services() {
  kill "$ollama_pid" || true
  postgres pg_ctl -D "$scratch/pg/data" -m immediate stop >/dev/null || true
  rm -rf "$scratch"
}

start_services() {
  scratch=$(mktemp -d)
  chmod 755 "$scratch"
  export FORAGE_TEST_OLLAMA=127.0.0.1:28434
  local -x OLLAMA_HOST=$FORAGE_TEST_OLLAMA
  HOME=$scratch OLLAMA_NO_CLOUD=1 OLLAMA_MODELS=$tools/ollama-models ollama serve >"$tools/ollama.log" 2>&1 &
  ollama_pid=$!
  trap stop_services EXIT
  curl -fs --retry 30 --retry-connrefused --retry-delay 1 -o /dev/null "http://$OLLAMA_HOST/api/version"

  flatten_pooling sentence-transformers/all-MiniLM-L6-v2
  FORAGE_TEST_GGUF=$(import smollm2:135m HuggingFaceTB/SmolLM2-135M-Instruct -q q8_0)
  FORAGE_TEST_EMBED_GGUF=$(import all-minilm sentence-transformers/all-MiniLM-L6-v2)
  export FORAGE_TEST_GGUF FORAGE_TEST_EMBED_GGUF

  install -d -m 777 "$scratch/pg"
  postgres initdb -U postgres -A trust -E UTF8 -N -D "$scratch/pg/data" >/dev/null
  postgres pg_ctl -D "$scratch/pg/data" -l "$scratch/pg/log" -w -o "-h 127.0.0.1 -p 28543 -k $scratch/pg" start >/dev/null
  export FORAGE_TEST_POSTGRES='postgres://postgres@127.0.0.1:28543/postgres?sslmode=disable'

  export FORAGE_TEST_PYTHON=$tools/python/bin/python
}
