package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/org/checkpoint-action/checks"
	"github.com/org/checkpoint-action/internal/demo"
	"github.com/org/checkpoint-action/report"
)

func newDemoCommand() *cobra.Command {
	var htmlFile string
	command := &cobra.Command{
		Use:   "demo",
		Short: "Verify a sample pull request with honest and false ticks",
		Long: `Make a small repository in a temporary folder, verify a pull request in it that
holds honest and false ticks, and write the HTML report. The folder is kept, so
that you can mend a task there and verify again.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			folder, err := os.MkdirTemp("", "checkpoint-demo-")
			if err != nil {
				return fmt.Errorf("making a temporary folder: %w", err)
			}
			if htmlFile == "" {
				htmlFile = filepath.Join(folder, "report.html")
			}
			if err := runDemo(cmd, filepath.Join(folder, "shelf"), htmlFile); err != nil {
				return errors.Join(err, os.RemoveAll(folder))
			}
			return nil
		},
	}
	command.Flags().StringVar(&htmlFile, "html", "", "write the report to `FILE`, not to the temporary folder")
	return command
}

func runDemo(cmd *cobra.Command, dir, htmlFile string) error {
	if err := demo.Create(cmd.Context(), dir); err != nil {
		return fmt.Errorf("making the sample repository: %w", err)
	}
	result, err := checks.Verify(cmd.Context(), checks.Request{Dir: dir, Base: demo.Base, Head: "HEAD"})
	if err != nil {
		return err
	}
	if err := save(htmlFile, "report", func(w io.Writer) error { return report.WriteHTML(w, result) }); err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	if err := report.WriteText(out, result, report.TextOptions{Color: useColor(out)}); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, `
This sample pull request is meant to fail. Mend a task in it and run: checkpoint verify
Repository:   %s
HTML report:  %s
`, dir, htmlFile)
	return err
}
