package app

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/org/checkpoint-action/internal/github"
)

// The files that Register saves.
const (
	keyFileName      = "app.pem"
	settingsFileName = "app.env"
)

// prepareSecretsDir makes sure that the secrets can be saved before GitHub is
// asked for them, since it tells them only once. It returns the absolute path.
func prepareSecretsDir(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if err := makePrivateDir(dir); err != nil {
		return "", err
	}
	for _, name := range []string{keyFileName, settingsFileName} {
		path := filepath.Join(dir, name)
		if err := writeSecret(path, ""); err != nil {
			return "", err
		}
		if err := os.Remove(path); err != nil {
			return "", err
		}
	}
	return dir, nil
}

// makePrivateDir makes the folder unless it exists. It may be inside a checkout,
// so it tells git to ignore it.
func makePrivateDir(dir string) error {
	if _, err := os.Stat(dir); err == nil {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("making the data folder: %w", err)
	}
	return os.WriteFile(filepath.Join(dir, ".gitignore"), []byte("*\n"), 0o600)
}

func saveSecrets(registration Registration, made github.Registration) error {
	keyFile := filepath.Join(registration.Dir, keyFileName)
	var settings strings.Builder
	for _, setting := range [][2]string{
		{"CHECKPOINT_APP_ID", strconv.FormatInt(made.ID, 10)},
		{"CHECKPOINT_PRIVATE_KEY_FILE", keyFile},
		{"CHECKPOINT_WEBHOOK_SECRET", made.WebhookSecret},
		{"CHECKPOINT_PUBLIC_URL", registration.PublicURL},
		{"GITHUB_SERVER_URL", registration.GitHub.ServerURL},
		{"GITHUB_API_URL", registration.GitHub.APIURL},
	} {
		fmt.Fprintf(&settings, "%s=%s\n", setting[0], quoteIfNeeded(setting[1]))
	}
	return errors.Join(writeSecret(keyFile, made.PrivateKey), writeSecret(filepath.Join(registration.Dir, settingsFileName), settings.String()))
}

// quoteIfNeeded quotes for a shell, but only where it must: Docker's --env-file
// takes quotes as part of the value.
func quoteIfNeeded(value string) string {
	if !strings.ContainsAny(value, " \t\n\"'`$&|;<>()\\*?#~") {
		return value
	}
	return "'" + strings.ReplaceAll(value, "'", `'\''`) + "'"
}

// writeSecret makes a file for its owner's eyes only.
func writeSecret(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%s exists, and an App's secrets are never overwritten; choose another folder", path)
	}
	if err != nil {
		return fmt.Errorf("saving the App's secrets: %w", err)
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Sync(), file.Close())
}
