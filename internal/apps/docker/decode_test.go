package docker

import (
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/go-json-experiment/json"
)

func frame(stream byte, text string) string {
	return string(binary.BigEndian.AppendUint32([]byte{stream, 0, 0, 0}, uint32(len(text)))) + text
}

func TestFramesAreJoinedByStream(t *testing.T) {
	const stamp = "2026-06-10T12:00:00.000000001Z "
	body := frame(1, stamp+"a long ") + frame(2, stamp+"oops\n") + frame(1, stamp+"line\n") + frame(1, "one\ntwo")
	log, err := unframe([]byte(body))
	if got, want := fmt.Sprint(log, err), "[{1781092800 stdout a long line} {1781092800 stderr oops} {0 stdout one} {0 stdout two}] <nil>"; got != want {
		t.Error(got)
	}
	for _, broken := range []string{body[:len(body)-1], body[:5], "plain text with no frames\n"} {
		if _, err := unframe([]byte(broken)); err == nil {
			t.Errorf("%q was accepted", broken)
		}
	}
}

func TestLogLinesLoseSecretsAndKeepTheirSense(t *testing.T) {
	secrets := secretsIn([]string{"TZ=Europe/Oslo", "USER_AUTH=true", "PLEX_CLAIM=claim-abc", "WIREGUARD_PRIVATE_KEY=first/half\nsecond+half"})
	for line, want := range map[string]string{
		"claiming with claim-abc":                "claiming with [redacted]",
		"got second+half":                        "got [redacted]",
		"debug is true in Europe/Oslo":           "debug is true in Europe/Oslo",
		"API Key: hunter":                        "API Key: [redacted]",
		"password=hunter retry=2":                "password=[redacted] retry=2",
		"token url: https://x.example/a done":    "token url: [redacted url] done",
		"owner@mail.example from 2001:db8:1::7":  "[redacted] from [redacted]",
		"Sonarr 4.0.19.2979 started at 12:30:45": "Sonarr 4.0.19.2979 started at 12:30:45",
	} {
		if got := clean(line, secrets); got != want {
			t.Errorf("%q became %q", line, got)
		}
	}
}

func TestWhatIsNotMeasuredIsLeftOut(t *testing.T) {
	for answer, want := range map[string]string{
		`{"cpu_stats":{"cpu_usage":{"total_usage":9},"system_cpu_usage":99,"online_cpus":4},"memory_stats":{}}`: `{}`,
		`{"memory_stats":{"usage":900,"limit":18446744073709551615,"stats":{"cache":400,"inactive_file":100}}}`: `{"memoryBytes":500}`,
		`{"cpu_stats":{"cpu_usage":{"total_usage":80,"percpu_usage":[1,1]},"system_cpu_usage":200},
		  "precpu_stats":{"cpu_usage":{"total_usage":5},"system_cpu_usage":100}}`: `{"cpuPercent":150}`,
	} {
		var stats statsJSON
		if err := json.Unmarshal([]byte(answer), &stats); err != nil {
			t.Fatal(err)
		}
		if got, _ := json.Marshal(stats.use()); string(got) != want {
			t.Errorf("%s gives %s", answer, got)
		}
	}
}
