package standin

import (
	"encoding/json"
	"net/http"
	"sync"
)

// Ollama serves an Ollama that has no models until they are pulled. Each gives the reply to every prompt.
func Ollama(reply string) http.Handler {
	type object = map[string]any
	var pulled sync.Map
	mux := http.NewServeMux()
	route := func(path string, answer func() object) {
		mux.HandleFunc("/api/"+path, func(w http.ResponseWriter, r *http.Request) {
			var in struct{ Model string }
			_ = json.NewDecoder(r.Body).Decode(&in) // a GET has no body
			if path == "pull" {
				pulled.Store(in.Model, true)
			}
			if _, ok := pulled.Load(in.Model); !ok && in.Model != "" {
				http.Error(w, `{"error":"model not found"}`, http.StatusNotFound)
				return
			}
			_ = json.NewEncoder(w).Encode(answer())
		})
	}
	route("version", func() object { return object{"version": "0.24.0"} })
	route("pull", func() object { return object{"status": "success"} })
	route("show", func() object { return object{"capabilities": []string{"completion"}} })
	route("chat", func() object { return object{"message": object{"content": reply}, "done": true} })
	route("tags", func() object {
		models := []object{}
		for name := range pulled.Range {
			models = append(models, object{"name": name, "size": 1 << 20})
		}
		return object{"models": models}
	})
	return mux
}
