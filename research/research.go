// Package research answers a question with a report whose every sentence is
// checked against its source.
package research
