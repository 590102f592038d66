package rank

import "testing"

func TestAsksOneFact(t *testing.T) {
	for question, want := range map[string]bool{
		"When did the Harwick tram line open?":                       true,
		"Who built the Skerry lighthouse?":                           true,
		"Who is the mayor of Harwick?":                               true,
		"Which country opened the first tram line?":                  true,
		"What state has the longest tram line?":                      true,
		"The council banned what from the harbour wall last winter?": true,
		"Wer baute den Leuchtturm?":                                  true,

		"Why did the line close?":                              false,
		"How does a heat pump work in cold climates?":          false,
		"What happened at the Tacoma Narrows Bridge in 1940?":  false,
		"What caused the 2008 global financial crisis?":        false,
		"What is the history of Rome's silver currency?":       false,
		"What is the current state of solid battery research?": false,
		"What impact did the printing press have on religion?": false,
		"What does the new law require of small firms?":        false,
		"Which countries have banned plastic bags?":            false,
		"Who were the main figures of the French Revolution?":  false,
		"Who was Ada Lovelace?":                                false,
		"Where can I hike near Munich in winter?":              false,
		"How much do solar panels cost and is it worthwhile?":  false,
		"": false,
	} {
		if got := AsksOneFact(question); got != want {
			t.Errorf("%q: got %v", question, got)
		}
	}
}
