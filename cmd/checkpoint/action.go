package main

import (
	"github.com/spf13/cobra"

	"github.com/org/checkpoint-action/action"
)

func newActionCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "action prepare|verify|publish|rerun",
		Short:  "Carry out one step of the GitHub Action",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return exitWith(action.Run(cmd.Context(), args[0], cmd.OutOrStdout()))
		},
	}
}
