package config

import (
	"context"

	"github.com/forage/forage"
)

// Forage returns the front door, with every part that the settings describe.
func (a *App) Forage(ctx context.Context) (*forage.Forage, error) {
	o := forage.Options{Catalog: a.Catalog()}
	o.Model, o.FastModel, o.EmbedModel = a.ModelIDs()
	var err error
	if o.Searcher, err = a.Search(); err != nil {
		return nil, err
	}
	if o.Fetcher, err = a.Fetcher(); err != nil {
		return nil, err
	}
	if o.Memory, err = a.Store(ctx); err != nil {
		return nil, err
	}
	return forage.New(o)
}
