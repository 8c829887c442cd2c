package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/org/checkpoint-action/internal/loop/steps"
)

func newLogCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "log",
		Short:   "List the step commits",
		Long:    "List the commits that `done --commit` made, the oldest first, as time | phase | step | sha | title.",
		Example: "  checkpoint log\n  checkpoint log --format json",
		Args:    takes,
	}
	format := addFormatFlag(command, "text")
	command.RunE = inWorkspace(func(call loopCall) error {
		all, err := steps.List(call.cmd.Context(), call.ws)
		if err != nil {
			return err
		}
		return format.print(call, all, func() {
			for _, step := range all {
				call.out.Linef("%s", step)
			}
			if len(all) == 0 {
				fmt.Fprintln(call.cmd.ErrOrStderr(), "No steps yet; `checkpoint done ID --commit` makes them.")
			}
		})
	})
	return command
}
