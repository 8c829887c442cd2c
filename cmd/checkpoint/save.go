package main

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// save writes a file once all of it is rendered. what names it in an error.
func save(path, what string, render func(io.Writer) error) error {
	var content bytes.Buffer
	if err := render(&content); err != nil {
		return err
	}
	if err := os.WriteFile(path, content.Bytes(), 0o644); err != nil {
		return fmt.Errorf("writing the %s: %w", what, err)
	}
	return nil
}
