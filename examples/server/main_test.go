package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"persner"
)

func TestLimits(t *testing.T) {
	rec, err := persner.Default()
	require.NoError(t, err)
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	const text = "علی رضایی در اصفهان زندگی می‌کند."
	for _, c := range []struct {
		ctx            context.Context
		atOnce, status int
		body, answer   string
	}{
		{t.Context(), 1, http.StatusOK, text, `"text":"اصفهان","type":"LOC"`},
		{t.Context(), 1, http.StatusBadRequest, "\xff", "UTF-8"},
		{t.Context(), 1, http.StatusRequestEntityTooLarge, strings.Repeat(" ", maxBytes+1), "64 KiB"},
		{t.Context(), 0, http.StatusServiceUnavailable, text, "busy"},
		{gone, 1, http.StatusServiceUnavailable, text, "out of time"},
	} {
		answer := httptest.NewRecorder()
		handler(rec, c.atOnce, time.Hour)(answer, httptest.NewRequestWithContext(c.ctx, http.MethodPost, "/entities", strings.NewReader(c.body)))
		assert.Equal(t, c.status, answer.Code)
		assert.Contains(t, answer.Body.String(), c.answer)
	}
}
