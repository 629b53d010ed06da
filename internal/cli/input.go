package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
)

// input reads standard input a line at a time, and only when asked to.
type input struct {
	p      *Process
	reader *bufio.Reader
}

func newInput(p *Process) *input { return &input{p, bufio.NewReader(p.Stdin)} }

// line shows the prompt to a person, if there is one, and returns the next
// line trimmed. It ends with io.EOF, or with ctx, which a blocked read would not notice.
func (in *input) line(ctx context.Context, prompt string) (string, error) {
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	if in.p.Terminal {
		fmt.Fprint(in.p.Stderr, prompt)
	}
	var text string
	read := make(chan error, 1)
	go func() {
		var err error
		text, err = in.reader.ReadString('\n')
		read <- err
	}()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case err := <-read:
		if errors.Is(err, io.EOF) && text != "" {
			err = nil
		}
		return strings.TrimSpace(text), err
	}
}

// confirm asks a question. Anything but a yes typed at a terminal is a no.
func (in *input) confirm(ctx context.Context, question string) bool {
	if !in.p.Terminal {
		return false
	}
	answer, _ := in.line(ctx, question+"\nApprove? [y/N] ")
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}
