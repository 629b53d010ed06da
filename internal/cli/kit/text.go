package kit

import (
	"fmt"
	"strings"
)

// String is the kit as a person reads it, with each command and configuration ready to paste.
func (k *Kit) String() string {
	var out strings.Builder
	writeSteps := func(steps []Step) {
		for i, step := range steps {
			fmt.Fprintf(&out, "\n%d. %s\n", i+1, step.Do)
			if text := step.Copy(); text != "" {
				fmt.Fprintf(&out, "\n%s\n", text)
			}
		}
	}
	fmt.Fprintf(&out, "%s, with the profile %s: it %s.\n", k.Title, k.Profile, k.ProfileMeaning)
	writeSteps(k.Steps)
	if k.RemoteSteps != nil {
		fmt.Fprintf(&out, "\nOr, if %s runs on another machine:\n", k.Title)
		writeSteps(k.RemoteSteps)
	}
	fmt.Fprintf(&out, "\nThen try: %s\nMore: %s", k.TrialPrompt, k.Docs)
	for _, warning := range k.Warnings {
		fmt.Fprint(&out, "\nNote: ", warning)
	}
	return out.String()
}
