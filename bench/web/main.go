// Command web serves a folder of recorded questions as a frozen web, until it is stopped.
//
//	go run ./web [-addr 127.0.0.1:8888] DATA/questions
package main

import (
	"flag"
	"fmt"
	"log"

	"github.com/forage/forage/bench/internal/dataset"
	"github.com/forage/forage/bench/internal/frozenweb"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8888", "where the search listens")
	flag.Parse()
	questions, err := dataset.Load[dataset.Question](flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	web, err := frozenweb.Start(questions, *addr)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("Serving %d questions. Try:\nSEARXNG_URL=%s forage --allow-host %s %q\n", len(questions), web.URL, frozenweb.Sites, questions[0].Question)
	select {}
}
