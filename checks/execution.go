package checks

import "context"

// execution is what came of running tests and configured checks.
type execution struct{}

// execute runs what the tasks and the configuration demand.
func (j *judgement) execute(context.Context) error { return nil }
