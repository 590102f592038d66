package models_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/forage/forage/event"
	"github.com/forage/forage/llm"
	"github.com/forage/forage/llm/models"
)

func Example() {
	catalog := models.New(models.FromEnv(os.Getenv))
	defer catalog.Close()

	ctx := event.With(context.Background(), func(e event.Event) {
		fmt.Println(e.Kind, e.Text, e.Done, e.Total) // downloading and loading
	})
	model, err := catalog.Open(ctx, "qwen3.5:4b")
	if err != nil {
		log.Fatal(err)
	}
	reply, err := llm.Complete(ctx, model, llm.Request{
		Messages: []llm.Message{{Role: llm.User, Content: "Why are there two tides a day?"}},
	})
	fmt.Println(reply.Text, err)
}

func ExampleCatalog_Suggest() {
	catalog := models.New(models.Options{Machine: models.Machine{Memory: 16 << 30}})
	fmt.Println(catalog.Suggest().ID)
	// Output: qwen3.5:4b
}
