package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/org/checkpoint-action/app"
)

func newAppCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "app",
		Short: "Set up the GitHub App",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(newAppCreateCommand())
	return command
}

func newAppCreateCommand() *cobra.Command {
	var (
		registration app.Registration
		listen       string
	)
	command := &cobra.Command{
		Use:   "create --url URL",
		Short: "Register a GitHub App and save its key",
		Long: `Register a GitHub App with the least permissions that Checkpoint needs, and save
its private key and settings where only you can read them. You confirm it in a browser.

For GitHub Enterprise Server, set GITHUB_SERVER_URL.`,
		Example: "  checkpoint app create --url https://checkpoint.example.com --org acme",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if registration.PublicURL == "" {
				return errors.New("say where GitHub will reach the App, as in --url https://checkpoint.example.com")
			}
			registration.GitHub = gitHubFromEnvironment()
			listener, err := listenOn(listen)
			if err != nil {
				return err
			}
			made, err := app.Register(command.Context(), listener, registration, func(address string) {
				fmt.Fprintf(command.ErrOrStderr(), "Open this in a browser that is signed in to GitHub:\n\n  %s\n\n", address)
			})
			if err != nil {
				return err
			}
			fmt.Fprintf(command.OutOrStdout(), "The App is made. Start it:\n\n  set -a; . %q; set +a\n  checkpoint serve --data %q\n\n"+
				"Then install it on your repositories:\n\n  %s\n", made.SettingsFile, registration.Dir, made.InstallURL)
			return nil
		},
	}
	flags := command.Flags()
	flags.StringVar(&registration.PublicURL, "url", "", "`address` at which GitHub will reach the App")
	flags.StringVar(&registration.Organization, "org", "", "`organization` that owns the App (default: your own account)")
	flags.StringVar(&registration.Name, "name", "", "the App's `name`, which must be unique on GitHub")
	flags.BoolVar(&registration.Rulesets, "rulesets", false, "add the statuses permission, which a ruleset needs to pin a check to the App")
	flags.StringVar(&registration.Dir, "data", defaultDataDir, "`folder` to save the key and the settings in")
	flags.StringVar(&listen, "listen", "127.0.0.1:0", "`address` for the browser to come to")
	return command
}
