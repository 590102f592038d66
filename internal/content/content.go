// Package content tells a page's main content from what surrounds it.
package content

import "github.com/forage/forage/internal/dom"

// Select reports, for each block of a page, whether it is main content.
func Select(p *dom.Page) []bool {
	keep := make([]bool, len(p.Blocks))
	for i, b := range p.Blocks {
		keep[i] = int(b.Linked)*2 < len(b.Text) || p.Grid(&b) != 0
	}
	return keep
}
