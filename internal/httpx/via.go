package httpx

import "context"

// ViaHeader names the forage servers that a search has passed through, so that
// one which is set to search itself can tell.
const ViaHeader = "Forage-Via"

type viaKey struct{}

// WithVia returns a context whose searches carry a value in [ViaHeader].
func WithVia(ctx context.Context, via string) context.Context {
	return context.WithValue(ctx, viaKey{}, via)
}

// Via returns what [WithVia] has set.
func Via(ctx context.Context) string {
	via, _ := ctx.Value(viaKey{}).(string)
	return via
}
