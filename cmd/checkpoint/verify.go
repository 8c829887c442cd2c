package main

import (
	"context"
	"crypto/ed25519"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/org/checkpoint-action/checks"
	"github.com/org/checkpoint-action/internal/config"
	"github.com/org/checkpoint-action/internal/loop/workspace"
	"github.com/org/checkpoint-action/internal/show/escape"
	"github.com/org/checkpoint-action/internal/show/signing"
)

func newVerifyCommand() *cobra.Command {
	var request checks.Request
	var outputs resultOutputs
	command := &cobra.Command{
		Use:   "verify [ID...]",
		Short: "Verify the tasks that a change ticks",
		Long: `Verify every task that is done at head and was not at the merge base, or the
tasks named by ID, FILE:ID or FILE:LINE. The checkout is never changed.

The exit code is the gate: 0 pass, 2 fail, 3 undecided. It is 1 when
Checkpoint could not do its job. With --fail-on never, any gate gives 0.`,
		Example: `  checkpoint verify
  checkpoint verify --base origin/release --html report.html
  checkpoint verify 2.1 --format json`,
		RunE: func(cmd *cobra.Command, ids []string) error {
			request.IDs = ids
			return verify(cmd, request, outputs)
		},
	}
	flags := command.Flags()
	addRevisionFlags(command, &request)
	addDescriptionFlag(command, &request)
	addPolicyFlag(command, &request.PolicyFile)
	flags.BoolVar(&request.All, "all", false, "take every done task, not just the new ticks")
	flags.StringVar((*string)(&request.FailOn), "fail-on", "", "fail at `LEVEL`: "+config.FailOnChoices+" (default the configuration's, or failure)")
	flags.BoolVar(&request.Strict, "strict", false, "the same as --fail-on unverified")
	flags.BoolVar(&request.NoRun, "no-run", false, "execute nothing from the repository")
	addSandboxFlag(command, &request.Sandbox)
	flags.StringArrayVar(&request.TestResults, "test-results", nil, "read the JUnit XML that `GLOB` matches, from the repository's root; repeatable")
	flags.StringArrayVar(&request.Coverage, "coverage", nil, "read the LCOV, Cobertura, JaCoCo or Go coverage that `GLOB` matches; repeatable")
	flags.StringVar(&request.Claim, "claim", "", "record `TEXT` in the receipt as what was claimed")
	flags.StringVar(&request.Agent, "agent", "", "record `NAME` in the receipt as who claimed it")
	flags.StringVar(&request.ApprovedBy, "approved-by", "", "count the head commit as approved by the reviewer `LOGIN`")
	flags.StringVar(&outputs.format, "format", "text", "print as `FORMAT`: "+strings.Join(resultFormats, ", "))
	flags.StringVar(&outputs.htmlFile, "html", "", "also write the HTML report to `FILE`")
	flags.StringVar(&outputs.receiptFile, "receipt", "", "also write the receipt to `FILE`")
	flags.StringVar(&outputs.keyFile, "sign-key", "", "sign the receipt with the private key in `FILE`")
	completeWith(command, "fail-on", string(checks.FailNever), string(checks.FailOnFailure), string(checks.FailOnWarning), string(checks.FailOnUnverified))
	completeWith(command, "format", resultFormats...)
	return command
}

func verify(cmd *cobra.Command, request checks.Request, outputs resultOutputs) error {
	if !slices.Contains(resultFormats, outputs.format) {
		return fmt.Errorf("there is no format %q; use one of %s", outputs.format, strings.Join(resultFormats, ", "))
	}
	var key ed25519.PrivateKey
	if outputs.keyFile != "" {
		var err error
		if key, err = signing.ReadPrivate(outputs.keyFile); err != nil {
			return err
		}
		request.HiddenPaths = append(request.HiddenPaths, outputs.keyFile)
	}
	request.Progress = func(message string) { fmt.Fprintln(cmd.ErrOrStderr(), escape.Line(message)) }

	result, err := verifyAndNote(cmd.Context(), request)
	if err != nil {
		return err
	}
	if err := outputs.write(cmd.OutOrStdout(), result, key); err != nil {
		return err
	}
	return exitWith(result.ExitCode())
}

// verifyAndNote lets status and the live page show the result. A bare repository has
// neither, and a machine in CI may have no cache, so failing to note it is not worth a word.
func verifyAndNote(ctx context.Context, request checks.Request) (checks.Result, error) {
	var ws *workspace.Workspace
	var opening sync.WaitGroup
	opening.Go(func() {
		if ws, _ = workspace.Open(ctx, ""); ws != nil {
			_, _ = ws.Head() // starts the reader that the note needs, while there is time
		}
	})
	result, err := checks.Verify(ctx, request)
	if opening.Wait(); ws != nil {
		defer ws.Close()
		if err == nil {
			_ = ws.NoteVerify(result)
		}
	}
	return result, err
}
