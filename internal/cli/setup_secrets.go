package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"bosun/internal/cli/setup"
	"bosun/internal/config"
)

// readSecrets adds the secrets that the flags give or point to.
func (s *setupRun) readSecrets(ctx context.Context, f *setupFlags, entry *setup.Entry) error {
	var problems error
	stdinTaken := false
	read := func(flag, path string) config.Secret {
		text, err := "", fmt.Errorf("%s cannot be - too: standard input holds one secret. Put the other in a file.", flag)
		if path != "-" || !stdinTaken {
			text, err = s.secretAt(ctx, flag, path)
		}
		stdinTaken, problems = stdinTaken || path == "-", errors.Join(problems, err)
		return config.NewSecret(text)
	}
	into := func(target *config.Secret, flag string) {
		switch value, path := f.text(flag), f.text(flag+"-file"); {
		case value != nil && path != nil:
			problems = errors.Join(problems, fmt.Errorf("--%s and --%[1]s-file are both given. Keep one.", flag))
		case path != nil:
			*target = read("--"+flag+"-file", *path)
		case value == nil:
		case *value == "-":
			*target = read("--"+flag, "-")
		case strings.TrimSpace(*value) == "": // An unset variable in a script.
			problems = errors.Join(problems, fmt.Errorf("--%s is empty. Give it a value, or leave it out.", flag))
		default:
			*target = config.NewSecret(*value)
		}
	}
	into(&entry.Key, "api-key")
	into(&entry.Password, "password")
	into(&entry.ProxyPassword, "proxy-password")
	entry.Headers = map[string]config.Secret{}
	for _, header := range f.headerFiles {
		name, path, ok := strings.Cut(header, "=")
		if !ok {
			return errors.New("--header-file is NAME=FILE, as in CF-Access-Client-Secret=access.secret.")
		}
		entry.Headers[name] = read("--header-file", path)
	}
	return problems
}

// secretAt reads the one line of a file, or of standard input for "-".
func (s *setupRun) secretAt(ctx context.Context, flag, path string) (text string, err error) {
	switch {
	case path != "-":
		text, err = setup.ReadFile("The file of "+flag, typedPath(path))
	case s.p.Terminal:
		text, err = s.in.secret(ctx, "The secret for "+flag+" (not shown): ")
	default:
		text, err = await(ctx, func() (string, error) { return setup.ReadText(s.p.Stdin) })
	}
	switch text = strings.TrimSpace(text); {
	case err != nil && path != "-":
		return "", err
	case err != nil && !errors.Is(err, io.EOF):
		return "", fmt.Errorf("%s could not be read from standard input (%w), so nothing was saved.", flag, err)
	case text == "":
		return "", fmt.Errorf("%s gave no secret: its input is empty.", flag)
	case strings.ContainsAny(text, "\r\n"):
		return "", fmt.Errorf("%s gave more than one line. Give the secret alone.", flag)
	}
	return text, nil
}
