package app_test

import (
	"bytes"
	"encoding/base64"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/org/checkpoint-action/internal/github/githubtest"
)

func badDeliveries(w *world) {
	replica := w.start()
	const (
		where  = `"installation": {"id": 1}, "repository": {"id": 1, "full_name": "acme/shop"}`
		commit = "0123456789012345678901234567890123456789"
		pull   = `"pull_request": {"number": 1, "head": {"sha": "` + commit + `"}, "base": {"ref": "main"}}`
		opened = `{"action": "opened", ` + where + `, ` + pull + `}`
	)
	for _, test := range []struct {
		name, body string
		// header replaces that of a good delivery.
		header, value string
		status        int
	}{
		{"no signature", opened, "X-Hub-Signature-256", "", 401},
		{"another body's signature", opened, "X-Hub-Signature-256", w.app.Signature([]byte("{}")), 401},
		{"no delivery id", opened, "X-GitHub-Delivery", "", 400},
		{"no event", opened, "X-GitHub-Event", "", 400},
		{"not JSON", `{"action": `, "", "", 400},
		{"not JSON, of an unknown event", `{"zen": `, "X-GitHub-Event", "ping", 400},
		{"not an object", `[]`, "", "", 400},
		{"empty object", `{}`, "", "", 400},
		{"no pull request", `{"action": "opened", ` + where + `}`, "", "", 400},
		{"no installation", strings.Replace(opened, "installation", "other", 1), "", "", 400},
		{"head that is no commit id", strings.Replace(opened, commit, "--upload-pack=x", 1), "", "", 400},
		{"name that is a path", strings.Replace(opened, "acme/shop", "acme/../shop", 1), "", "", 400},
		{"oversized", opened + strings.Repeat(" ", 5<<20), "", "", 413},
		{"ping", `{"zen": "Design for failure."}`, "X-GitHub-Event", "ping", 200},
	} {
		request, err := http.NewRequest(http.MethodPost, "http://"+replica.address+"/webhook", strings.NewReader(test.body))
		w.must(err)
		request.Header.Set("X-GitHub-Event", "pull_request")
		request.Header.Set("X-GitHub-Delivery", "1")
		request.Header.Set("X-Hub-Signature-256", w.app.Signature([]byte(test.body)))
		if test.header != "" {
			request.Header.Set(test.header, test.value)
		}
		if answer := w.send(request); answer.status != test.status {
			w.Errorf("%s: answered %d (%s), want %d", test.name, answer.status, answer.body, test.status)
		}
	}
	if stored := replica.metric(`checkpoint_deliveries_total{outcome="accepted"}`); stored != 0 {
		w.Errorf("%v of them were stored", stored)
	}
	if health := w.get(w.url + "/healthz"); health.status != http.StatusOK {
		w.Errorf("/healthz answers %d afterwards", health.status)
	}
}

func irrelevantEvents(w *world) {
	w.start()
	shop := w.newProject("acme/shop", 1, planned)
	pull := shop.open(honestWork)
	own := shop.expect(shop.PullEvent("opened", pull), "success")
	lint := githubtest.CheckRun{AppID: githubtest.ActionsAppID, Name: "lint", HeadSHA: pull.HeadSHA, Status: "completed", Conclusion: "success"}
	for name, event := range map[string]githubtest.Event{
		"a new title":                   shop.PullEvent("edited", pull),
		"a label":                       shop.PullEvent("labeled", pull),
		"a comment":                     shop.review("submitted", pull, "maintainer", "COMMENTED"),
		"the App's own Check Run":       shop.CheckRunEvent("completed", own),
		"a check that is no delegate":   shop.CheckRunEvent("completed", lint),
		"a re-run of another check":     shop.CheckRunEvent("rerequested", lint),
		"the suite of a push":           shop.CheckSuiteEvent("requested", pull.HeadSHA),
		"a re-run with no pull request": shop.CheckSuiteEvent("rerequested", shop.Local.Git("rev-parse", "main")),
	} {
		if status := w.app.Deliver(event).Status; status != http.StatusOK {
			w.Errorf("%s was answered with %d, want 200", name, status)
		}
	}
}

func repeatedDelivery(w *world) {
	replica := w.start()
	shop := w.newProject("acme/shop", 1, planned)
	delivery := shop.deliver(shop.PullEvent("opened", shop.open(honestWork)))
	repeat := func() {
		if status := w.app.Redeliver(delivery).Status; status != http.StatusOK {
			w.Errorf("the repeat was answered with %d, want 200", status)
		}
	}
	var repeats sync.WaitGroup
	for range 10 {
		repeats.Go(repeat)
	}
	repeats.Wait()
	replica.awaitIdle()
	repeat()
	replica.awaitIdle()
	shop.concludes(delivery, "success")
}

func tokensStayNarrowAndSecret(w *world) {
	// A git that records its command lines comes first on the PATH.
	realGit, err := exec.LookPath("git")
	w.must(err)
	spyDir := w.TempDir()
	commands := filepath.Join(spyDir, "commands")
	w.must(os.WriteFile(filepath.Join(spyDir, "git"), []byte("#!/bin/sh\necho \"$@\" >>'"+commands+"'\nexec '"+realGit+"' \"$@\"\n"), 0o755))
	replica := w.startIn(w.TempDir(), append(w.settings(), "PATH="+spyDir+":"+os.Getenv("PATH")))

	shop := w.newProject("acme/shop", 1, planned)
	w.newProject("acme/secrets", 1, planned)
	shop.CloneURL = w.github.URL + "/acme/secrets.git" // What an event says of git's address is not believed.
	shop.expect(shop.PullEvent("opened", shop.open(honestWork)), "success")
	shop.expect(shop.PullEvent("opened", shop.open(falseTick)), "failure")
	replica.stop()

	issued := w.app.Issued()
	if len(issued) != 1 || !slices.Equal(issued[0].Grant.Repos, []string{"acme/shop"}) || len(issued[0].Grant.Permissions) != 3 {
		w.Fatalf("want one token, for acme/shop alone and with three permissions; got %+v", issued)
	}
	traces := map[string][]byte{"the log": []byte(replica.log.String())}
	for _, dir := range []string{replica.dataDir, spyDir} {
		w.must(filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				traces[path], err = os.ReadFile(path)
			}
			return err
		}))
	}
	w.wantText("git's command lines", string(traces[commands]), "fetch", w.github.URL+"/acme/shop.git")
	token := issued[0].Token
	for place, text := range traces {
		for _, secret := range []string{token, base64.StdEncoding.EncodeToString([]byte("x-access-token:" + token)), w.app.WebhookSecret} {
			if bytes.Contains(text, []byte(secret)) {
				w.Errorf("%s holds a secret", place)
			}
		}
	}
}
