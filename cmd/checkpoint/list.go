package main

import (
	"github.com/spf13/cobra"

	"github.com/org/checkpoint-action/internal/loop/overview"
)

func newListCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "list",
		Short:   "List all tasks",
		Example: "  checkpoint list\n  checkpoint list --format json",
		Args:    takes,
	}
	format := addFormatFlag(command, "text")
	command.RunE = inWorkspace(func(call loopCall) error {
		tasks, err := call.ws.Tasks(call.cmd.Context())
		if err != nil {
			return err
		}
		list := overview.List(tasks)
		return format.print(call, list, func() { overview.WriteList(call.out, list) })
	})
	return command
}
