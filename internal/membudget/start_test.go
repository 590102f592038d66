package membudget

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestTheCollectorWorksAsUsualAfterItsFirstCollection(t *testing.T) {
	percent := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	t.Setenv("GOGC", "")
	usual := percent()
	DelayFirstCollection()
	for end := time.Now().Add(10 * time.Second); percent() != usual; runtime.GC() {
		if time.Now().After(end) {
			t.Fatalf("GOGC is still %d, not %d", percent(), usual)
		}
	}
}
