package downloadtest

import (
	"bytes"
	"crypto/sha1"
	"fmt"
	"io"
	"mime/multipart"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/testkit/contract"
)

// The sign-in of every daemon.
const (
	Username = "owner"
	Password = "contract0suite0password"
)

// Daemon is a real client's folder and processes. Its settings must keep it on loopback.
type Daemon struct {
	// Home holds its settings, and Downloads its data.
	Home, Downloads string
	t               *testing.T
	http            *http.Client
}

// NewDaemon skips the test unless the programs are installed.
func NewDaemon(t *testing.T, programs ...string) *Daemon {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			contract.Skip(t, "needs "+program+", which is not installed")
		}
	}
	jar, _ := cookiejar.New(nil)
	d := &Daemon{Home: t.TempDir(), t: t, http: &http.Client{Jar: jar, Timeout: time.Minute, Transport: &http.Transport{DisableKeepAlives: true}}}
	d.Downloads = filepath.Join(d.Home, "downloads")
	d.Write("downloads/"+Seeding, strings.Repeat("x", Size))
	return d
}

func (d *Daemon) must(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

// Port returns a free loopback port.
func (d *Daemon) Port() string {
	address, err := host.VacantAddress()
	d.must(err)
	_, port, _ := net.SplitHostPort(address)
	return port
}

// Write puts a file in Home.
func (d *Daemon) Write(name, text string) {
	path := filepath.Join(d.Home, name)
	d.must(os.MkdirAll(filepath.Dir(path), 0o700))
	d.must(os.WriteFile(path, []byte(text), 0o600))
}

// Start runs a program until the test ends, and waits for it to listen on port.
func (d *Daemon) Start(port, program string, arguments ...string) {
	log, err := os.Create(filepath.Join(d.Home, program+".log"))
	d.must(err)
	defer func() { _ = log.Close() }()
	command := exec.CommandContext(d.t.Context(), program, arguments...)
	command.Env, command.Stdout, command.Stderr = []string{"HOME=" + d.Home, "PATH=/usr/bin:/bin", "LANG=C.UTF-8"}, log, log
	command.Cancel, command.WaitDelay = func() error { return command.Process.Signal(syscall.SIGTERM) }, time.Second
	d.must(command.Start())
	d.t.Cleanup(func() {
		_ = command.Wait()
		if said, _ := os.ReadFile(log.Name()); d.t.Failed() {
			d.t.Logf("%s said:\n%s", program, said[max(0, len(said)-1500):])
		}
	})
	for deadline := time.Now().Add(2 * time.Minute); ; time.Sleep(50 * time.Millisecond) {
		connection, err := net.Dial("tcp", "127.0.0.1:"+port)
		if err == nil {
			_ = connection.Close()
			return
		}
		if time.Now().After(deadline) {
			d.t.Fatalf("%s did not start", program)
		}
	}
}

// Post sends a request that is no part of the contract, such as one that adds a file, and returns the answer and its header.
func (d *Daemon) Post(address, contentType, body string, header ...string) (string, http.Header) {
	request, err := http.NewRequestWithContext(d.t.Context(), http.MethodPost, address, strings.NewReader(body))
	d.must(err)
	request.Header.Set("Content-Type", contentType)
	if len(header) == 2 {
		request.Header.Set(header[0], header[1])
	}
	response, err := d.http.Do(request)
	d.must(err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	d.must(err)
	return string(answer), response.Header
}

// Upload posts one file.
func (d *Daemon) Upload(address, field, name string, content []byte) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part, err := form.CreateFormFile(field, name)
	d.must(err)
	_, _ = part.Write(content)
	d.must(form.Close())
	d.Post(address, form.FormDataContentType(), body.String())
}

// Torrents returns the files of Seeding and Waiting. The one tracker is on loopback.
func (d *Daemon) Torrents() (files [][]byte) {
	text := func(s string) string { return fmt.Sprintf("%d:%s", len(s), s) }
	tracker := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, "d%s%se", text("failure reason"), text(TrackerSays+" "+host.SecretPasskey))
	}))
	d.t.Cleanup(tracker.Close)
	piece := sha1.Sum(bytes.Repeat([]byte("x"), Size))
	for _, name := range append([]string{Seeding}, Waiting...) {
		announce, private := "", ""
		if name == Seeding {
			announce, private = text("announce")+text(tracker.URL+"/announce/"+host.SecretPasskey), "7:privatei1e"
		}
		files = append(files, fmt.Appendf(nil, "d%s4:infod6:lengthi%de4:name%s12:piece lengthi65536e6:pieces%s%see", announce, Size, text(name), text(string(piece[:])), private))
	}
	return files
}

// NZB returns a job that stays in the queue, since there is no news server.
func NZB(name string) []byte {
	return fmt.Appendf(nil, `<?xml version="1.0" encoding="UTF-8"?>
<nzb xmlns="http://www.newzbin.com/DTD/2003/nzb"><file poster="poster" date="1700000000" subject="&quot;%[1]s.bin&quot; yEnc (1/1)">
<groups><group>alt.test</group></groups><segments><segment bytes="700000" number="1">%[1]s@example.invalid</segment></segments></file></nzb>`, name)
}

// Subject is the daemon as Run takes it.
func (d *Daemon) Subject(env ...string) Subject {
	return Subject{Env: env, HasFiles: func() bool {
		_, err := os.Stat(filepath.Join(d.Downloads, Seeding))
		return err == nil
	}}
}
