package app

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"runtime"
	"strings"
	"time"
)

// The defaults of a Config.
const (
	DefaultCacheBytes      = 10 << 30
	DefaultKeepReports     = 30 * 24 * time.Hour
	DefaultDelegateTimeout = time.Hour
)

// GitHub says which GitHub the App belongs to. The zero value is github.com.
// For GitHub Enterprise Server either address implies the other.
type GitHub struct {
	// ServerURL is the only server that git is fetched from.
	ServerURL string
	APIURL    string
}

// Config says which App to be, and how. The first four fields are required.
type Config struct {
	AppID          int64
	PrivateKeyFile string
	WebhookSecret  string
	// DataDir holds the git cache and, without DatabaseURL, the database. No two
	// processes can share one.
	DataDir string

	GitHub GitHub
	// DatabaseURL names a PostgreSQL database, which replicas can share.
	DatabaseURL string
	// PublicURL starts the links to reports. Empty means the address that each
	// webhook was sent to.
	PublicURL string
	// SigningKeyFile is the Ed25519 key that signs receipts. Empty means one
	// derived from the App's private key, which is the same on every replica.
	SigningKeyFile string

	// RunTests runs the tests and checks that pull requests call for, under full
	// isolation. A repository can ask for any variable of the environment, so keep
	// secrets out of it.
	RunTests bool
	// Workers is how many commits are judged at once; 0 suits the machine.
	Workers int
	// CacheBytes caps the git cache.
	CacheBytes  int64
	KeepReports time.Duration
	// DelegateTimeout is how long a verdict waits for the CI check it rests on.
	DelegateTimeout time.Duration
	// Logger defaults to slog's.
	Logger *slog.Logger
}

// resolved checks the configuration and fills in its defaults.
func (c Config) resolved() (Config, error) {
	switch {
	case c.AppID <= 0 || c.PrivateKeyFile == "" || c.WebhookSecret == "" || c.DataDir == "":
		return c, errors.New("the App's id, private key file, webhook secret and data folder are all required")
	case c.Workers < 0 || c.Workers == 1:
		return c, errors.New("there must be at least 2 workers, so that one installation cannot hold them all")
	case c.CacheBytes < 0 || c.KeepReports < 0 || c.DelegateTimeout < 0:
		return c, errors.New("the cache size, the time to keep reports and the delegate timeout cannot be negative")
	}
	const mostWorkers = 16
	c.Workers = cmp.Or(c.Workers, min(4*runtime.GOMAXPROCS(0), mostWorkers))
	c.CacheBytes = cmp.Or(c.CacheBytes, DefaultCacheBytes)
	c.KeepReports = cmp.Or(c.KeepReports, DefaultKeepReports)
	c.DelegateTimeout = cmp.Or(c.DelegateTimeout, DefaultDelegateTimeout)
	c.Logger = cmp.Or(c.Logger, slog.Default())

	var err error
	if c.PublicURL != "" {
		if c.PublicURL, err = webAddress("the public URL", c.PublicURL); err != nil {
			return c, err
		}
	}
	c.GitHub, err = c.GitHub.resolved()
	return c, err
}

func (g GitHub) resolved() (GitHub, error) {
	server, api := strings.TrimRight(g.ServerURL, "/"), strings.TrimRight(g.APIURL, "/")
	switch {
	case server == "" && api == "":
		return GitHub{ServerURL: "https://github.com", APIURL: "https://api.github.com"}, nil
	case server == "" && strings.HasSuffix(api, "/api/v3"):
		server = strings.TrimSuffix(api, "/api/v3")
	case server == "":
		server = strings.Replace(api, "://api.", "://", 1)
	case api == "" && (server == "https://github.com" || strings.HasSuffix(server, ".ghe.com")):
		api = strings.Replace(server, "://", "://api.", 1)
	case api == "":
		api = server + "/api/v3"
	}
	server, serverErr := webAddress("GitHub's server URL", server)
	api, apiErr := webAddress("GitHub's API URL", api)
	return GitHub{ServerURL: server, APIURL: api}, cmp.Or(serverErr, apiErr)
}

// webAddress checks an address that paths will be added to.
func webAddress(what, address string) (string, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "https" && parsed.Scheme != "http" ||
		parsed.User != nil || strings.ContainsAny(address, "?#") {
		return "", fmt.Errorf("%s must have the form https://HOST or https://HOST/PATH", what)
	}
	return strings.TrimRight(parsed.String(), "/"), nil
}
