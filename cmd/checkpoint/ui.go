package main

import (
	"github.com/spf13/cobra"

	"github.com/org/checkpoint-action/internal/loop/board"
)

func newUICommand() *cobra.Command {
	var port int
	command := &cobra.Command{
		Use:   "ui",
		Short: "Serve a live page of tasks and past runs",
		Long: `Serve a page that follows the tasks, gates and runs as they change. It listens
on 127.0.0.1 only, opens only with the token in the printed address, and
changes nothing. Stop it with Ctrl-C.`,
		Example: "  checkpoint ui --port 8420",
		Args:    takes,
		RunE: inWorkspace(func(call loopCall) error {
			server, err := board.Listen(call.ws.Repo.Root, port)
			if err != nil {
				return err
			}
			call.out.Linef("Open %s", server.URL())
			if err := call.out.Flush(); err != nil {
				return err
			}
			return server.Serve(call.cmd.Context())
		}),
	}
	command.Flags().IntVar(&port, "port", 0, "listen on `PORT` (default any free one)")
	return command
}
