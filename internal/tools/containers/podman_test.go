package containers_test

import (
	"archive/tar"
	"bytes"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/sim/host"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract"
)

// podman is an engine whose storage, state and socket are all in one temporary folder.
type podman struct {
	t   *testing.T
	dir string
}

func (p podman) command(words ...string) *exec.Cmd {
	own := []string{
		"--root", p.dir + "/root", "--runroot", p.dir + "/run", "--tmpdir", p.dir + "/tmp", "--network-config-dir", p.dir + "/net",
		"--storage-driver", "vfs", "--cgroup-manager", "cgroupfs", "--events-backend", "file",
	}
	cmd := exec.Command("podman", append(own, words...)...)
	// Nothing inherited, such as CONTAINER_HOST, may point it at another engine.
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.dir, "XDG_RUNTIME_DIR=" + p.dir, "TMPDIR=" + p.dir}
	return cmd
}

func (p podman) run(input []byte, words ...string) {
	p.t.Helper()
	cmd := p.command(words...)
	cmd.Stdin = bytes.NewReader(input)
	if output, err := cmd.CombinedOutput(); err != nil {
		p.t.Fatalf("podman %s: %v\n%s", words[0], err, output)
	}
}

// serve returns the socket once it answers.
func (p podman) serve() string {
	socket := filepath.Join(p.dir, "api.sock")
	service := p.command("system", "service", "--time", "0", "unix://"+socket)
	if err := service.Start(); err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() {
		_ = service.Process.Signal(syscall.SIGTERM)
		_ = service.Wait()
	})
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if connection, err := net.Dial("unix", socket); err == nil {
			_ = connection.Close()
			return socket
		}
	}
	p.t.Fatal("podman's socket never answered")
	return ""
}

func startPodman(t *testing.T) podman {
	_, noPodman := exec.LookPath("podman")
	path, _ := exec.LookPath("busybox")
	busybox, noBusybox := os.ReadFile(path)
	if noPodman != nil || noBusybox != nil {
		contract.Skip(t, "needs podman and busybox-static")
	}
	// Podman wants a shorter path than t.TempDir gives.
	dir, err := os.MkdirTemp("", "pod")
	if err != nil {
		t.Fatal(err)
	}
	p := podman{t, dir}
	t.Cleanup(func() {
		_ = p.command("rm", "--all", "--force").Run()
		_ = os.RemoveAll(dir)
	})
	var image bytes.Buffer
	archive := tar.NewWriter(&image)
	_ = archive.WriteHeader(&tar.Header{Name: "busybox", Mode: 0o755, Size: int64(len(busybox))})
	_, _ = archive.Write(busybox)
	_ = archive.Close()
	p.run(image.Bytes(), "import", "-", "localhost/sonarr:test")
	return p
}

// The containers are created and never run, since CI cannot run one.
func TestReadsOnARealPodman(t *testing.T) {
	p := startPodman(t)
	create := func(name string, options ...string) {
		p.run(nil, slices.Concat([]string{"create", "--pull", "never", "--name", name, "--env", "API_KEY=" + host.SecretPassword, "--label", "note=" + host.SecretCookie},
			options, []string{"localhost/sonarr:test", "/busybox", "echo", host.SecretPasskey})...)
	}
	create("vpn", "--label", "bosun.enable=true", "--publish", "127.0.0.1:18989:8989")
	create("tv", "--network", "container:vpn", "--volume", p.dir+":/data:ro")
	create("private", "--network", "none")
	b := admin(t, bosuntest.Options{
		Apps: []string{"sonarr"}, Env: []string{"BOSUN_DOCKER_HOST=unix://" + p.serve()},
		File: "instances:\n  sonarr:\n    container: tv\n  docker:\n    timeout: 90s\n",
	})

	if version, err := b.Core.Catalog.Stack().Members[1].Client.Check(t.Context(), 0); !strings.HasPrefix(version, "Podman ") {
		t.Errorf("version %q, %v", version, err)
	}
	all := b.Call(query, args{"view": "overview"})
	if !slices.Equal(all.Column("containers", "name"), []string{"tv", "vpn"}) || all.Str("containers.1.ports") != `["18989:8989/tcp"]` {
		t.Error(all.Text)
	}
	tv := b.Call(query, args{"view": "overview", "container": "sonarr"}).Get("containers.0")
	for field, want := range map[string]string{
		"name": "tv", "state": "created", "image": "localhost/sonarr:test", "networkOf": "vpn", "startedAt": "", "health": "",
		"mounts.0.source": p.dir, "mounts.0.destination": "/data", "mounts.0.readOnly": "true",
	} {
		if got := tv.Str(field); got != want {
			t.Errorf("%s is %q, want %q", field, got, want)
		}
	}
	if got := b.Call(query, args{"view": "stats", "container": "tv"}).Str("containers"); got != `[{"name":"tv","state":"created"}]` {
		t.Error(got)
	}
	if got := b.Call(query, args{"view": "logs", "container": "tv"}).Str("lines"); got != "[]" {
		t.Error(got)
	}
	b.Fails(query, args{"view": "logs", "container": "private"}, "no container that bosun may see")

	// Podman's own 304 and 404 have to bear the marks by which the engine is known.
	engine := b.Core.Catalog.Stack().Members[1].Client.(media.ContainerEngine)
	stop := func(id string) error {
		return engine.ChangeContainer(upstream.Permit(t.Context()), media.Container{ID: id}, media.StopContainer)
	}
	if err := stop("tv"); err != nil {
		t.Errorf("stopping a container that is not running: %v", err)
	}
	if err := stop("removed"); !fault.Is(err, fault.StaleReference) {
		t.Errorf("stopping an unknown container: got %v, want stale_reference", err)
	}
}
