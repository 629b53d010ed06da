package cli

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/config"
	"bosun/internal/lists"
)

func (w *wizard) going() bool { return w.ctx.Err() == nil }

// say is silent once the wizard has stopped, while its steps unwind.
func (w *wizard) say(format string, args ...any) {
	if w.going() {
		w.setupRun.say(format, args...)
	}
}

// ok shows an error, and reports whether there was none.
func (w *wizard) ok(err error) bool {
	if err != nil {
		w.say("%v", err)
	}
	return err == nil
}

// ask returns a line, or the suggestion for an empty one.
func (w *wizard) ask(question, suggestion string) string {
	if suggestion != "" {
		question += " [" + suggestion + "]"
	}
	answer, err := w.in.line(w.ctx, question+": ")
	if err != nil {
		w.stop()
		return ""
	}
	return cmp.Or(answer, suggestion)
}

func (w *wizard) askSecret(question string) config.Secret {
	answer, err := w.in.secret(w.ctx, question+" (not shown): ")
	if err != nil {
		w.stop()
	}
	return config.NewSecret(answer)
}

func (w *wizard) yes(question string, usual bool) bool {
	for {
		answer := w.ask(question+map[bool]string{true: " [Y/n]", false: " [y/N]"}[usual], "")
		if answer == "" {
			return usual && w.going()
		}
		if yes, understood := yesOrNo(answer); understood {
			return yes
		}
		w.say("Answer y or n.")
	}
}

// pick returns the choice whose number or text was typed, or the only one that begins so. Enter gives blank, which means otherwise.
func (w *wizard) pick(heading string, choices []string, otherwise string) string {
	w.say("%s", heading)
	for i, choice := range choices {
		w.say("%4d. %s", i+1, w.shown(choice))
	}
	for {
		answer := strings.ToLower(w.ask("Number (Enter for "+otherwise+")", ""))
		if answer == "" {
			return ""
		}
		if n, err := strconv.Atoi(answer); err == nil && n >= 1 && n <= len(choices) {
			return choices[n-1]
		}
		if at := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(choice, answer) }); at >= 0 {
			return choices[at]
		}
		if begun := lists.Where(choices, func(choice string) bool { return strings.HasPrefix(strings.ToLower(choice), answer) }); len(begun) == 1 {
			return begun[0]
		}
		w.say("Give a number from 1 to %d.", len(choices))
	}
}

// actions is a menu.
type actions struct {
	labels []string
	run    []func()
}

func (a *actions) add(applies bool, label string, run func()) {
	if applies {
		a.labels, a.run = append(a.labels, label), append(a.run, run)
	}
}

// choose runs the action that the person picks, and reports false if they pick none.
func (w *wizard) choose(heading string, a actions, otherwise string) bool {
	at := slices.Index(a.labels, w.pick(heading, a.labels, otherwise))
	if at >= 0 {
		a.run[at]()
	}
	return at >= 0
}
