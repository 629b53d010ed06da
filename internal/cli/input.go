package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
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
	text, err := await(ctx, in.readLine)
	if errors.Is(err, io.EOF) && text != "" {
		err = nil
	}
	return strings.TrimSpace(text), err
}

var errLongLine = fmt.Errorf("a line of input is over the limit of %d MiB. Give one short line at a time", maxLine>>20)

const maxLine = 1 << 20

func (in *input) readLine() (string, error) {
	for text := []byte{}; len(text) <= maxLine; {
		part, err := in.reader.ReadSlice('\n')
		if text = append(text, part...); !errors.Is(err, bufio.ErrBufferFull) {
			return string(text), err
		}
	}
	return "", errLongLine
}

// secret is line without the echo. Ctrl-C and Ctrl-D both end it with io.EOF.
func (in *input) secret(ctx context.Context, prompt string) (string, error) {
	file, isFile := in.p.Stdin.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) || ctx.Err() != nil {
		return in.line(ctx, prompt)
	}
	// Raw mode is set here, so that the echo comes back even if the read never ends.
	state, err := term.MakeRaw(int(file.Fd()))
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(int(file.Fd()), state) }()
	fmt.Fprint(in.p.Stderr, prompt)
	defer fmt.Fprint(in.p.Stderr, "\r\n")
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{in.reader, io.Discard}, "")
	text, err := await(ctx, func() (string, error) { return editor.ReadPassword("") })
	return strings.TrimSpace(text), err
}

// await returns what a blocking read does, or ends with ctx.
func await(ctx context.Context, read func() (string, error)) (string, error) {
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = read()
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case err := <-done:
		return text, err
	}
}

// confirm asks a question. Anything but a yes typed at a terminal is a no.
func (in *input) confirm(ctx context.Context, question string) bool {
	if !in.p.Terminal {
		return false
	}
	answer, _ := in.line(ctx, question+"\nApprove? [y/N] ")
	yes, _ := yesOrNo(answer)
	return yes
}

func yesOrNo(answer string) (yes, understood bool) {
	answer = strings.ToLower(answer)
	yes = answer == "y" || answer == "yes"
	return yes, yes || answer == "n" || answer == "no"
}
