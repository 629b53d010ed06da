package nzbget_test

import (
	"encoding/base64"
	"fmt"
	"testing"

	"bosun/internal/testkit/downloadtest"

	"bosun/internal/sim/host"
	"bosun/internal/sim/nzbget"
)

func TestSimulator(t *testing.T) {
	for _, version := range []string{"25.4"} {
		t.Run(version, func(t *testing.T) {
			app := nzbget.New(host.Config{URLBase: "behind"})
			downloadtest.Run(t, downloadtest.Simulated(t, app.Client, app.Env, version))
		})
	}
}

func TestDaemon(t *testing.T) {
	d := downloadtest.NewDaemon(t, "nzbget")
	port := d.Port()
	d.Write("nzbget.conf", fmt.Sprintf("MainDir=%s\nDestDir=%s\nControlIP=127.0.0.1\nControlPort=%s\nControlUsername=%s\nControlPassword=%s\n"+
		"UpdateCheck=none\nOutputMode=log\nWebDir=\nConfigTemplate=\n", d.Home, d.Downloads, port, downloadtest.Username, downloadtest.Password))
	d.Start(port, "nzbget", "-c", d.Home+"/nzbget.conf", "-s")
	for _, name := range downloadtest.Waiting {
		d.Post(fmt.Sprintf("http://%s:%s@127.0.0.1:%s/jsonrpc", downloadtest.Username, downloadtest.Password, port), "application/json",
			fmt.Sprintf(`{"method":"append","params":["%s.nzb",%q,"tv",0,false,false,"",0,"SCORE",["drone","id-of-%[1]s"]]}`,
				name, base64.StdEncoding.EncodeToString(downloadtest.NZB(name))))
	}
	downloadtest.Run(t, d.Subject("NZBGET_URL=http://127.0.0.1:"+port, "NZBGET_USERNAME="+downloadtest.Username, "NZBGET_PASSWORD="+downloadtest.Password))
}
