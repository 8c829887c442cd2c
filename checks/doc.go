// Package checks is Checkpoint's engine. It answers one question about a
// change to a git repository: is each task that it ticks really done?
//
// It reads git and, where tasks demand it, runs tests. It knows nothing of
// GitHub or of how a result is shown.
package checks
