package main

import (
	"io"
	"os"

	"golang.org/x/term"
)

// useColor reports whether w is a terminal whose user has not declined colour.
func useColor(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd()))
}
