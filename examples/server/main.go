// Server tags the body of each POST, with limits on its size, its time and how many run at once.
//
//	go run ./examples/server &
//	curl --data 'علی رضایی در اصفهان زندگی می‌کند.' localhost:8080/entities
package main

import (
	"context"
	"errors"
	"flag"
	"io"
	"log"
	"net/http"
	"runtime"
	"time"

	"persner"
	"persner/render"
)

const maxBytes = 64 << 10

func main() {
	address := flag.String("address", "localhost:8080", "where to listen")
	flag.Parse()
	rec, err := persner.Default()
	if err != nil {
		log.Fatal(err)
	}
	http.Handle("POST /entities", handler(rec, 4*runtime.GOMAXPROCS(0), 10*time.Second))
	server := http.Server{Addr: *address, ReadTimeout: 10 * time.Second, WriteTimeout: 30 * time.Second}
	log.Fatal(server.ListenAndServe())
}

func handler(rec *persner.Recognizer, atOnce int, timeout time.Duration) http.HandlerFunc {
	places := make(chan struct{}, atOnce)
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBytes))
		if _, large := errors.AsType[*http.MaxBytesError](err); large {
			http.Error(w, "the text is over 64 KiB", http.StatusRequestEntityTooLarge)
			return
		} else if err != nil {
			http.Error(w, "the text did not arrive whole", http.StatusBadRequest)
			return
		}
		select {
		case places <- struct{}{}:
			defer func() { <-places }()
		default:
			http.Error(w, "busy; try again", http.StatusServiceUnavailable)
			return
		}
		// The work also stops when the client goes away.
		ctx, cancel := context.WithTimeout(r.Context(), timeout)
		defer cancel()
		line := persner.Line{Text: string(body)}
		switch line.Entities, err = rec.Recognize(ctx, line.Text); {
		case err != nil && ctx.Err() != nil:
			http.Error(w, "out of time", http.StatusServiceUnavailable)
		case err != nil:
			http.Error(w, err.Error(), http.StatusBadRequest)
		default:
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("X-Content-Type-Options", "nosniff")
			_ = render.JSONL(w).Write(line) // it fails only if the client has gone
		}
	}
}
