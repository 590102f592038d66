package passage_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/forage/forage/extract"
	"github.com/forage/forage/passage"
)

func TestPoolFindsOneFileInThousands(t *testing.T) {
	pool := passage.NewPool(passage.Query{Question: "When is the boiler serviced?"})
	var adding sync.WaitGroup
	for worker := range 4 {
		adding.Go(func() {
			for i := range 500 {
				text := "The boiler is in the cellar." + strings.Repeat(" Mind the steps.", 40) + " The lift is serviced in May."
				if worker == 1 && i == 7 {
					text = "Our boilers are serviced every October."
				}
				pool.Add(extract.Plain(text, fmt.Sprintf("file:///%d/%d.txt", worker, i)))
			}
		})
	}
	adding.Wait()
	if kept := pool.Docs(); len(kept) != 100 || kept[0].URL != "file:///1/7.txt" {
		t.Errorf("kept %d, first %s", len(kept), kept[0].URL)
	}
}

func TestPoolKeepsASmallFolderInOrder(t *testing.T) {
	pool := passage.NewPool(passage.Query{Question: "Summarise these"})
	for _, doc := range town {
		pool.Add(doc)
	}
	if !slices.Equal(pool.Docs(), town) {
		t.Errorf("got %v", pool.Docs())
	}
}
