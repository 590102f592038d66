// Command tokens compares llm.Tokens with a llama-server's own counts, on the
// first 1,500 characters of up to 200 texts of each kind.
//
//	go run ./tokens http://127.0.0.1:8080 DATA/questions
//	go run ./tokens http://127.0.0.1:8080 DATA/extract
package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"net/http"
	"os"
	"slices"

	"github.com/forage/forage/bench/internal/dataset"
	"github.com/forage/forage/internal/text"
	"github.com/forage/forage/llm"
)

// row is a question with its pages, or a page with its main text.
type row struct {
	Lang, Type, Text string
	Pages            []dataset.Page
}

func main() {
	log.SetFlags(0)
	if len(os.Args) != 3 {
		log.Fatal("usage: tokens LLAMA_SERVER_URL DATA_FOLDER")
	}
	rows, err := dataset.Load[row](os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	ratios, seen := map[string][]float64{}, map[string]bool{}
	for _, r := range rows {
		for _, page := range append(r.Pages, dataset.Page{Text: r.Text}) {
			kind, sample := cmp.Or(r.Type, r.Lang), text.Shorten(page.Text, 1500)
			if len(sample) < 400 || seen[sample] || len(ratios[kind]) == 200 {
				continue
			}
			counted, err := count(os.Args[1], sample)
			if err != nil {
				log.Fatal(err)
			}
			seen[sample], ratios[kind] = true, append(ratios[kind], float64(llm.Tokens(sample))/float64(counted))
		}
	}
	fmt.Println("| kind | texts | estimate / count, median | lowest | too low |\n| --- | --- | --- | --- | --- |")
	for _, kind := range slices.Sorted(maps.Keys(ratios)) {
		all := slices.Sorted(slices.Values(ratios[kind]))
		low, _ := slices.BinarySearch(all, 1)
		fmt.Printf("| %s | %d | %.2f | %.2f | %d |\n", kind, len(all), all[len(all)/2], all[0], low)
	}
}

func count(server, sample string) (int, error) {
	body, _ := json.Marshal(map[string]string{"content": sample})
	response, err := http.Post(server+"/tokenize", "application/json", bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	var reply struct{ Tokens []int }
	if json.NewDecoder(response.Body).Decode(&reply) != nil || len(reply.Tokens) == 0 {
		return 0, fmt.Errorf("%s gave no tokens (%s): name a llama-server", server, response.Status)
	}
	return len(reply.Tokens), nil
}
