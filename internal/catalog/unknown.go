package catalog

import (
	"fmt"
	"slices"
	"strings"

	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/redact"
)

// Referral sends a call with an argument that its operation lacks to the tool that can do the job.
// An operation is written as a tool's name, or as that, a space and its own.
type Referral struct {
	From []string
	// Words are parts of the argument's name, in lower case. Without any, it must be an argument of the first of To.
	Words []string
	// To are the operations that Advice names. It is given only if all are offered.
	To     []string
	Advice string
}

// unknownArgument never advises leaving the argument out. It was most likely meant
// to narrow the call, and "delete season 2" without its season deletes the series.
func (c *checker) unknownArgument(prefix, given string, wanted []*Argument) *fault.Error {
	name := redact.Plain(given, 40)

	var advice []string
	if c.changes {
		advice = append(advice, "Do not repeat the call without it, which could change more than was asked.")
	}
	if meant := nearestArgument(name, wanted); meant != nil {
		advice = append(advice, fmt.Sprintf("Did you mean %s?", prefix+meant.Name))
	}

	if len(wanted) == 0 {
		advice = append(advice, "It takes no arguments.")
	} else {
		advice = append(advice, fmt.Sprintf("The arguments here are: %s.", signatures(wanted)))
	}

	if referral, found := c.referral(name); found {
		advice = append(advice, referral.Advice)
	}
	if c.changes {
		advice = append(advice, "If nothing on offer can do what was asked, tell the user so.")
	}
	return invalid("%q is not an argument of %s.", prefix+name, c.subject).Fix("%s", strings.Join(advice, " "))
}

// nearestArgument is nil unless the name is one of the arguments, slightly misspelt.
func nearestArgument(name string, arguments []*Argument) *Argument {
	var nearest *Argument
	fewest := len(name)/5 + 1
	for _, a := range arguments {
		if slips := config.Slips(foldName(name), foldName(a.Name)); slips < fewest {
			nearest = a
			fewest = slips
		}
	}
	return nearest
}

func foldName(name string) string {
	return strings.ReplaceAll(strings.ToLower(name), "_", "")
}

// referral returns the first for an argument that the call's operation lacks.
func (c *checker) referral(argument string) (Referral, bool) {
	if c.call == nil {
		return Referral{}, false
	}
	tool := c.call.Tool.Name
	offer := c.call.Offer()

	return lists.Find(c.call.catalog.Referrals, func(r Referral) bool {
		isFrom := slices.Contains(r.From, tool) || slices.Contains(r.From, tool+" "+c.call.Operation.Name)
		return isFrom && r.fits(offer, argument)
	})
}

func (r Referral) fits(offer []Offered, argument string) bool {
	if !Offers(offer, r.To...) {
		return false
	}
	if r.Words == nil {
		return nearestArgument(argument, offeredOperation(offer, r.To[0]).Arguments()) != nil
	}
	return slices.ContainsFunc(r.Words, func(word string) bool { return strings.Contains(foldName(argument), word) })
}

// Offers reports whether an offer has each of the operations, written as in a Referral.
func Offers(offer []Offered, operations ...string) bool {
	return !slices.ContainsFunc(operations, func(written string) bool { return offeredOperation(offer, written) == nil })
}

// offeredOperation is a tool's first when only the tool is named, and nil when it is not offered.
func offeredOperation(offer []Offered, written string) *Operation {
	tool, name, _ := strings.Cut(written, " ")
	offered, _ := lists.Find(offer, func(offered Offered) bool { return offered.Name == tool })
	operation, _ := lists.Find(offered.Operations, func(op *Operation) bool { return name == "" || op.Name == name })
	return operation
}
