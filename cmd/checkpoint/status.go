package main

import (
	"github.com/spf13/cobra"

	"github.com/org/checkpoint-action/internal/loop/overview"
)

func newStatusCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "status",
		Short:   "Show progress, what is ready or blocked, the open gate and the last verdict",
		Example: "  checkpoint status\n  checkpoint status --format json",
		Args:    takes,
	}
	format := addFormatFlag(command, "text")
	command.RunE = inWorkspace(func(call loopCall) error {
		status, err := overview.Read(call.cmd.Context(), call.ws)
		if err != nil {
			return err
		}
		return format.print(call, status, func() { status.WriteText(call.out) })
	})
	return command
}
