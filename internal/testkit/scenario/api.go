package scenario

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/testkit/bosuntest"
)

type object = map[string]any

// Apps holds the four apps.
type Apps map[Service]*API

// API is a plain client of one app. It shares no code with bosun's adapters, whose work it checks.
type API struct {
	Service Service
	URL     string
	// Secret is the API key, or the password of qBittorrent's Username.
	Secret   string
	Username string

	client *http.Client
}

func newAPI(service Service, address, username, secret string) *API {
	jar, _ := cookiejar.New(nil) // It fails for no options.
	client := &http.Client{Jar: jar, Timeout: 2 * time.Minute, Transport: &http.Transport{DisableKeepAlives: true}}
	return &API{Service: service, URL: strings.TrimSuffix(address, "/"), Username: username, Secret: secret, client: client}
}

// env returns the settings that point bosun at the app, which it reaches at address.
func (a *API) env(address string) []string {
	prefix := strings.ToUpper(string(a.Service))
	if a.Service == QBittorrent {
		return []string{prefix + "_URL=" + address, prefix + "_USERNAME=" + a.Username, prefix + "_PASSWORD=" + a.Secret}
	}
	return []string{prefix + "_URL=" + address, prefix + "_API_KEY=" + a.Secret}
}

func (a *API) root() string {
	switch a.Service {
	case Prowlarr:
		return a.URL + "/api/v1/"
	case QBittorrent:
		return a.URL + "/api/v2/"
	default:
		return a.URL + "/api/v3/"
	}
}

// signIn starts qBittorrent's session.
func (a *API) signIn() error {
	answer, err := a.try(http.MethodPost, "auth/login", url.Values{"username": {a.Username}, "password": {a.Secret}})
	if answer.String() == "Fails." {
		return fmt.Errorf("%s refused the user name and password", a.Service)
	}
	return err
}

// try sends url.Values as a form and any other body as JSON. An answer that is not JSON comes back as text.
func (a *API) try(method, path string, body any) (bosuntest.Value, error) {
	var content []byte
	contentType := "application/json"
	switch body := body.(type) {
	case nil:
	case url.Values:
		content = []byte(body.Encode())
		contentType = "application/x-www-form-urlencoded"
	default:
		content, _ = json.Marshal(body) // Bodies are plain maps and lists.
	}

	request, err := http.NewRequest(method, a.root()+path, bytes.NewReader(content))
	if err != nil {
		return bosuntest.Value{}, err
	}
	request.Header.Set("Content-Type", contentType)
	if a.Service != QBittorrent {
		request.Header.Set("X-Api-Key", a.Secret)
	}

	response, err := a.client.Do(request)
	if err != nil {
		return bosuntest.Value{}, err
	}
	defer response.Body.Close()

	text, err := io.ReadAll(response.Body)
	if err != nil {
		return bosuntest.Value{}, err
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		return bosuntest.Value{}, fmt.Errorf("%s answered %s %s with %d: %.800s", a.Service, method, path, response.StatusCode, text)
	}

	var answer bosuntest.Value
	if json.Unmarshal(text, &answer.Raw) != nil {
		answer.Raw = string(text)
	}
	return answer, nil
}

// Send makes a request that must succeed.
func (a *API) Send(t testing.TB, method, path string, body any) bosuntest.Value {
	t.Helper()
	answer, err := a.try(method, path, body)
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

// Get reads one record.
func (a *API) Get(t testing.TB, path string) bosuntest.Value {
	t.Helper()
	return a.Send(t, http.MethodGet, path, nil)
}

// List reads a list, or one page of it.
func (a *API) List(t testing.TB, path string) []bosuntest.Value {
	t.Helper()
	list, err := a.tryList(path)
	if err != nil {
		t.Fatal(err)
	}
	return list
}

func (a *API) tryList(path string) ([]bosuntest.Value, error) {
	answer, err := a.try(http.MethodGet, path, nil)
	if err != nil {
		return nil, err
	}
	if page, isPage := answer.Raw.(object); isPage {
		answer.Raw = page["records"]
	}

	records, isList := answer.Raw.([]any)
	if !isList {
		return nil, fmt.Errorf("%s answered GET %s with no list", a.Service, path)
	}

	var list []bosuntest.Value
	for _, record := range records {
		list = append(list, bosuntest.Value{Raw: record})
	}
	return list, nil
}

// run starts a command and waits for its end.
func (a *API) run(t testing.TB, name string) {
	t.Helper()
	id := a.Send(t, http.MethodPost, "command", object{"name": name}).Str("id")
	waitFor(t, name+" to end", func() bool {
		command, err := a.try(http.MethodGet, "command/"+id, nil)
		return err == nil && !isRunning(command)
	})
}

// isIdle reports whether the app has no command left to run. An app can answer 500 while its commands change.
func (a *API) isIdle() bool {
	commands, err := a.tryList("command")
	return err == nil && !slices.ContainsFunc(commands, isRunning)
}

func isRunning(command bosuntest.Value) bool {
	return command.Str("status") == "queued" || command.Str("status") == "started"
}

// patience is how long a real app gets to do one thing.
const patience = 2 * time.Minute

func waitFor(t testing.TB, what string, done func() bool) {
	t.Helper()
	deadline := time.Now().Add(patience)
	for !done() {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(200 * time.Millisecond)
	}
}
