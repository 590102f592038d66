package store_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/forage/forage/research"
	"github.com/forage/forage/store"
)

func Example() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "memory")
	defer os.RemoveAll(dir)

	memory, err := store.Open(ctx, store.Options{Path: filepath.Join(dir, "forage.db")})
	if err != nil {
		log.Fatal(err)
	}
	defer memory.Close()

	if _, err := memory.Remember(ctx, "", "Our boat draws 1.4 metres."); err != nil {
		log.Fatal(err)
	}
	found, err := memory.Recall(ctx, research.Recall{Query: "boats"})
	fmt.Println(found[0].Text, err)
	// Output: Our boat draws 1.4 metres. <nil>
}
