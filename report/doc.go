// Package report shows a checks.Result: as terminal text, a sealed receipt,
// Markdown, annotations, an HTML page, SARIF or JUnit XML.
//
// A result quotes the pull request. In every format that text stays text.
package report
