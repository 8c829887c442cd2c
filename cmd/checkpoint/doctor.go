package main

import (
	"github.com/spf13/cobra"

	"github.com/org/checkpoint-action/checks"
	"github.com/org/checkpoint-action/internal/loop/doctor"
)

func newDoctorCommand() *cobra.Command {
	var options doctor.Options
	var noRun bool
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Find what would keep Checkpoint from working here",
		Long: `Look at git, the base, the configuration, the task files, done tasks, runners,
the sandbox, hooks, the workflow and approvals, and name the cure for each problem.

With --fix it mends what is mechanical, verifies the done tasks with their
tests, and reopens those that fail. The exit code is 2 while a problem remains.`,
		Example: "  checkpoint doctor\n  checkpoint doctor --fix --dry-run",
		Args:    takes,
	}
	format := addFormatFlag(command, "text")
	command.RunE = inWorkspace(func(call loopCall) error {
		options.RunTests = options.Fix && !noRun
		findings, err := doctor.Examine(call.cmd.Context(), call.ws, options)
		if err != nil {
			return err
		}
		err = format.print(call, findings, func() {
			doctor.WriteText(call.out, findings)
			call.noteDryRun(options.DryRun)
		})
		if err != nil || doctor.Count(findings, doctor.Problem) == 0 {
			return err
		}
		return exitWith(checks.GateFail.ExitCode())
	})
	command.Flags().BoolVar(&options.Fix, "fix", false, "mend what is mechanical, and reopen done tasks that fail")
	command.Flags().BoolVar(&noRun, "no-run", false, "with --fix, run no tests")
	addAgentFlag(command, &options.Agent)
	addDryRunFlag(command, &options.DryRun)
	return command
}
