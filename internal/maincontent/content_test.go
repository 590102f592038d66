package maincontent

import (
	"slices"
	"testing"
)

func TestModelWasTrainedOnTheseFeatures(t *testing.T) {
	if Trained().Features != Fingerprint() {
		t.Error("the features have changed: train the model again, as docs/reader.md says")
	}
}

func TestFeaturesFitAndHaveNamesOfTheirOwn(t *testing.T) {
	names := FeatureNames()
	if len(names) >= len(Features{}.Values) || len(hints) > 64 {
		t.Errorf("%d features and %d hints are too many", len(names), len(hints))
	}
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			t.Errorf("two features are named %s", name)
		}
	}
}

func TestHintsAreWholeWords(t *testing.T) {
	for class, want := range map[string]uint64{
		"mainNav": hintsNamed("main", "nav"), "site-FOOTER__x2": hintsNamed("footer"), "canvas shadow": 0,
	} {
		if got := hintWords().topics(class); got != want {
			t.Errorf("%q has hints %b, want %b", class, got, want)
		}
	}
}
