package setup

import (
	"strings"
	"testing"

	"bosun/internal/fault"
	"bosun/internal/testkit/fuzztest"
)

func FuzzConfigXML(f *testing.F) {
	fuzztest.Seed(f, []string{
		"<Config>\n<Port>8989</Port><ApiKey> PRIVATE </ApiKey><UrlBase>/tv</UrlBase></Config>",
		`<?xml version="1.0" encoding="utf-16"?><Config><ApiKey>a&amp;b</ApiKey><!-- c --><SslCertPassword>PRIVATE</SslCertPassword></Config>`,
	}, "<PRIVATE>", "&PRIVATE;", "<ApiKey>x</ApiKey>", "<![CDATA[", "]]>", "<", ">")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := parseConfigXML(text)
		if failure := fault.From(err); failure != nil && (failure.Code != fault.InvalidInput || failure.Remedy == "" || strings.Contains(failure.Error(), "PRIVATE")) {
			t.Fatalf("the refusal is %+v", failure)
		}
		for name, value := range file {
			if !strings.Contains(text, name) || strings.Contains(name, "Password") || value != strings.TrimSpace(value) {
				t.Fatalf("it kept %s=%q", name, value)
			}
		}
	})
}
