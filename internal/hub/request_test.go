package hub

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A mock cannot have subdomains, so these requests are only built, never sent.
func TestRedirectKeepsTheTokenForTheSameOriginOnly(t *testing.T) {
	first := httptest.NewRequest(http.MethodGet, "https://hub.test/a", nil)
	for address, kept := range map[string]bool{
		"https://HUB.test/b": true, "http://hub.test/b": false, "https://hub.test:8443/b": false,
		"https://cdn.hub.test/b": false, "https://other.test/b": false,
	} {
		next := httptest.NewRequest(http.MethodGet, address, nil)
		next.Header.Set("Authorization", "Bearer hf_test")
		next.Response = &http.Response{}
		require.NoError(t, checkRedirect(next, []*http.Request{first}))
		assert.Equal(t, kept, next.Header.Get("Authorization") != "", address)
	}
}
