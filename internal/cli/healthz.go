package cli

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"bosun/internal/config"

	"github.com/spf13/cobra"
)

// healthzCommand is the health check of an image that has no shell and no curl.
func healthzCommand(p *Process) *cobra.Command {
	var listen string
	cmd := &cobra.Command{
		Use: "healthz", Short: "Check that `bosun serve` answers", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if config.MistypedScheme(listen) || strings.Contains(listen, "/") {
				return errors.New("--listen takes no scheme or path. Give bosun's HOST:PORT, such as " + usualListen)
			}

			// The certificate is for a public name, and nothing secret is sent or read.
			transport := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}, DisableKeepAlives: true}
			client := &http.Client{
				Transport: transport, Timeout: 4 * time.Second,
				CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
			}
			// The settings may have changed since the server started, so they cannot say
			// whether it has TLS. In this order a wrong guess leaves nothing in its log.
			response, err := client.Get("https://" + listen + "/healthz")
			if errors.Is(err, http.ErrSchemeMismatch) {
				response, err = client.Get("http://" + listen + "/healthz")
			}
			if err != nil {
				return fmt.Errorf("bosun does not answer (%w). Start `bosun serve`, or give its HOST:PORT with --listen", err)
			}
			defer response.Body.Close()
			if response.StatusCode != http.StatusOK {
				return fmt.Errorf("%s answered with status %d. Give bosun's HOST:PORT with --listen", listen, response.StatusCode)
			}
			_, err = fmt.Fprintln(p.Stdout, "ok")
			return err
		},
	}
	cmd.Flags().StringVar(&listen, "listen", usualListen, "the address that the server listens on")
	return cmd
}
