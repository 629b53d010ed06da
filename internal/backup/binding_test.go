package backup_test

import (
	"testing"

	"bosun/internal/gate/binding"
)

func (h *home) admitKids() error {
	settings := h.Settings()
	return h.Bindings.Admit(h.t.Context(), binding.Subject{Name: "kids", Listed: &settings.People[0], Settings: settings})
}

func TestAServerThatLagsBehindARestoreDoesNotLiftItsHold(t *testing.T) {
	h := open(t, t.TempDir())
	h.configure("people: {kids: {max_age: 16}}")
	archive := h.run()
	h.configure("people: {kids: {max_age: 7}}")

	server := open(t, h.dir)
	check(t, server.admitKids())
	h.mustRestore(archive)
	check(t, server.admitKids())

	check(t, server.Reload())
	wantError(t, server.admitKids(), "their max_age is 16 and not 7")
}
